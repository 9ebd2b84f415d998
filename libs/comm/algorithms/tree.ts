// Collectives with a root, on a tree that halves the range of ranks at each level. Each subtree is a run of
// neighbouring ranks, so values combine in rank order whatever the root.
import type { Exchange } from '../exchange.ts';

interface Subtree {
  readonly head: number;
  readonly low: number;
  readonly high: number;
}

interface Place {
  readonly parent: number | undefined;
  /** The lowest rank of this rank's own subtree. */
  readonly low: number;
  /** Largest first. */
  readonly children: readonly Subtree[];
}

function placeInTree({ rank, size }: Exchange, root: number): Place {
  const children: Subtree[] = [];
  let parent: number | undefined;
  let ownLow = 0;
  for (let head = root, low = 0, high = size; high - low > 1;) {
    const middle = (low + high) >> 1;
    const other = head < middle ? { head: middle, low: middle, high } : { head: low, low, high: middle };
    if (rank === head) children.push(other);
    if (rank >= other.low && rank < other.high) {
      parent = head;
      head = other.head;
      ownLow = other.low;
    }
    if (rank < middle) high = middle;
    else low = middle;
  }
  return { parent, low: ownLow, children };
}

export async function broadcast<Value>(exchange: Exchange, rootValue: Value, root: number): Promise<Value> {
  const { parent, children } = placeInTree(exchange, root);
  const value = parent === undefined ? rootValue : await exchange.receive<Value>(parent);
  for (const { head } of children) exchange.send(head, value);
  return value;
}

export async function reduce<Value>(
  exchange: Exchange,
  own: Value,
  combine: (left: Value, right: Value) => Value,
  root: number,
): Promise<Value | undefined> {
  const { parent, children } = placeInTree(exchange, root);
  let value = own;
  for (const { head } of children.toReversed()) {
    const theirs = await exchange.receive<Value>(head);
    value = head < exchange.rank ? combine(theirs, value) : combine(value, theirs);
  }
  if (parent === undefined) return value;
  exchange.send(parent, value);
  return undefined;
}

export function gather<Value>(exchange: Exchange, own: Value, root: number): Promise<Value[] | undefined> {
  return reduce(exchange, [own], (left, right) => [...left, ...right], root);
}

export async function scatter<Value>(exchange: Exchange, rootValues: readonly Value[], root: number): Promise<Value> {
  const { parent, low, children } = placeInTree(exchange, root);
  const values = parent === undefined ? rootValues : await exchange.receive<Value[]>(parent);
  for (const child of children) exchange.send(child.head, values.slice(child.low - low, child.high - low));
  // A copy, so that it shares nothing with the root's input or with other ranks' values.
  return exchange.post.codec.clone(values[exchange.rank - low], 'message');
}
