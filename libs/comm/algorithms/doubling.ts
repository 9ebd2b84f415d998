// Collectives that take log(size) rounds, in each of which the distance to the partner doubles.
import type { Exchange } from '../exchange.ts';

type Combine<Value> = (left: Value, right: Value) => Value;

export async function barrier(exchange: Exchange): Promise<void> {
  const { rank, size } = exchange;
  for (let distance = 1; distance < size; distance *= 2) {
    exchange.send((rank + distance) % size, undefined);
    await exchange.receive((rank - distance + size) % size);
  }
}

/** Partners combine the same two values in the same order, so every rank ends with the same bits. */
export async function allreduce<Value>(exchange: Exchange, own: Value, combine: Combine<Value>): Promise<Value> {
  const { rank, size } = exchange;
  const players = 1 << (31 - Math.clz32(size));
  // The first ranks pair up, each even one sitting out, which leaves a power of two in rank order.
  const pairs = size - players;
  const paired = rank < 2 * pairs;
  if (paired && rank % 2 === 0) {
    exchange.send(rank + 1, own);
    return exchange.receive<Value>(rank + 1);
  }
  let value = paired ? combine(await exchange.receive<Value>(rank - 1), own) : own;
  const seat = paired ? rank >> 1 : rank - pairs;
  for (let distance = 1; distance < players; distance *= 2) {
    const otherSeat = seat ^ distance;
    const partner = otherSeat < pairs ? 2 * otherSeat + 1 : otherSeat + pairs;
    exchange.send(partner, value);
    const theirs = await exchange.receive<Value>(partner);
    value = partner < rank ? combine(theirs, value) : combine(value, theirs);
  }
  if (paired) exchange.send(rank - 1, value);
  return value;
}

export async function scan<Value>(exchange: Exchange, own: Value, combine: Combine<Value>): Promise<Value> {
  const { rank, size } = exchange;
  let value = own;
  for (let distance = 1; distance < size; distance *= 2) {
    if (rank + distance < size) exchange.send(rank + distance, value);
    if (rank >= distance) value = combine(await exchange.receive<Value>(rank - distance), value);
  }
  return value;
}

/** The scan of the rank below, so the two agree to the bit. */
export async function exscan<Value>(
  exchange: Exchange,
  own: Value,
  combine: Combine<Value>,
): Promise<Value | undefined> {
  const { rank, size } = exchange;
  const inclusive = await scan(exchange, own, combine);
  if (rank + 1 < size) exchange.send(rank + 1, inclusive);
  return rank > 0 ? exchange.receive<Value>(rank - 1) : undefined;
}

/** Bruck's algorithm: each round doubles the run of following ranks whose values this rank holds. */
export async function allgather<Value>(exchange: Exchange, own: Value): Promise<Value[]> {
  const { rank, size } = exchange;
  const held = [own];
  for (let distance = 1; distance < size; distance *= 2) {
    exchange.send((rank - distance + size) % size, held.slice(0, size - distance));
    held.push(...(await exchange.receive<Value[]>((rank + distance) % size)));
  }
  return [...held.slice(size - rank), ...held.slice(0, size - rank)];
}
