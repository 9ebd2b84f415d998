import { isTypedArray, type TypedArray } from '#libs/codec';
import { allgather, allreduce, barrier, exscan, scan } from './algorithms/doubling.ts';
import { allreduceOnRing, alltoall, suitsRing } from './algorithms/ring.ts';
import { broadcast, gather, reduce, scatter } from './algorithms/tree.ts';
import type { Comm, Phase } from './api.ts';
import { checkCaller, checkOnePerRank, checkPeer } from './checks.ts';
import { CommError, show } from './errors.ts';
import type { Exchange } from './exchange.ts';
import type { Exchanges } from './exchanges.ts';
import { Group } from './group.ts';
import { reductionOf, type Reduction } from './operators.ts';
import { SparsePhase, type PhaseTracker } from './phase.ts';
import { PointToPoint } from './point-to-point.ts';
import type { Post } from './post.ts';
import type { CallName } from './signature.ts';

/** What all of a rank's communicators share. */
export interface Shared {
  readonly post: Post;
  readonly exchanges: Exchanges;
  readonly phases: PhaseTracker;
  newContext(): number;
}

type ReducingCall = 'reduce' | 'allreduce' | 'scan' | 'exscan' | 'reduceScatter';

function checkInPlace(call: string, array: TypedArray): TypedArray {
  if (isTypedArray(array)) return array;
  throw new CommError(`${call}: the array must be a typed array, but is ${show(array)}.`);
}

function copyBack(array: TypedArray, result: TypedArray | undefined): void {
  if (result && result !== array) array.set(result as never);
}

/** Checks each collective's arguments, captures its inputs and picks its algorithm. */
export class Communicator extends PointToPoint {
  constructor(
    group: Group,
    private readonly shared: Shared,
  ) {
    super(group, shared.post);
  }

  /** The view that programs get. `Comm` differs only in widening literal types. */
  get asComm(): Comm {
    return this as Omit<Comm, ReducingCall> as Comm;
  }

  async barrier(): Promise<void> {
    await this.run('barrier', undefined, barrier);
  }

  async bcast<Value>(value?: Value, root: number = 0): Promise<Value> {
    const own = (this.isRoot('bcast', root) ? this.capture(value) : undefined) as Value;
    return await this.run('bcast', root, (exchange) => broadcast(exchange, own, root));
  }

  async reduce<Value>(value: Value, op: unknown, root: number = 0): Promise<Value | undefined> {
    return await this.reduceOwn('reduce', this.capture(value), op, root);
  }

  async reduceInPlace(array: TypedArray, op: unknown, root: number = 0): Promise<void> {
    checkInPlace('reduceInPlace', array);
    copyBack(array, await this.reduceOwn('reduceInPlace', this.rank === root ? array : this.capture(array), op, root));
  }

  async allreduce<Value>(value: Value, op: unknown): Promise<Value> {
    return await this.allreduceOwn('allreduce', this.capture(value), op);
  }

  async allreduceInPlace(array: TypedArray, op: unknown): Promise<void> {
    copyBack(array, await this.allreduceOwn('allreduceInPlace', checkInPlace('allreduceInPlace', array), op));
  }

  async scan<Value>(value: Value, op: unknown): Promise<Value> {
    const reduction = reductionOf('scan', value, op);
    const own = this.capture(value);
    return await this.run('scan', undefined, (exchange) => scan(exchange, own, reduction.combine), reduction);
  }

  async exscan<Value>(value: Value, op: unknown): Promise<Value | undefined> {
    const reduction = reductionOf('exscan', value, op);
    const own = this.capture(value);
    return await this.run('exscan', undefined, (exchange) => exscan(exchange, own, reduction.combine), reduction);
  }

  async gather<Value>(value: Value, root: number = 0): Promise<Value[] | undefined> {
    this.isRoot('gather', root);
    const own = this.capture(value);
    return await this.run('gather', root, (exchange) => gather(exchange, own, root));
  }

  async allgather<Value>(value: Value): Promise<Value[]> {
    const own = this.capture(value);
    return await this.run('allgather', undefined, (exchange) => allgather(exchange, own));
  }

  async scatter<Value>(values?: readonly Value[], root: number = 0): Promise<Value> {
    const all = this.isRoot('scatter', root) ? checkOnePerRank('scatter', values, this.size) : [];
    return await this.run('scatter', root, (exchange) => scatter(exchange, all, root));
  }

  async alltoall<Value>(values: readonly Value[]): Promise<Value[]> {
    checkOnePerRank('alltoall', values, this.size);
    return await this.run('alltoall', undefined, (exchange) => alltoall(exchange, values));
  }

  async reduceScatter<Value>(values: readonly Value[], op: unknown): Promise<Value> {
    const reductions = checkOnePerRank('reduceScatter', values, this.size).map((value) =>
      reductionOf('reduceScatter', value, op),
    );
    const own = reductions[this.rank];
    const operands = { ...reductions[0], length: reductions.reduce((sum, { length = 0 }) => sum + length, 0) };
    const blocks = await this.run('reduceScatter', undefined, (exchange) => alltoall(exchange, values), operands);
    blocks.forEach((block, source) => {
      const { operandType, length } = reductionOf('reduceScatter', block, op);
      if (operandType === own.operandType && length === own.length) return;
      throw new CommError(
        `reduceScatter: for rank ${this.rank}, rank ${source} gave ${operandType}(${length}) ` +
          `where rank ${this.rank} gave ${own.operandType}(${own.length}).`,
      );
    });
    return blocks.reduce((left, right) => own.combine(left, right));
  }

  async split(color: unknown, key: number = this.rank): Promise<never> {
    if (color !== null && typeof color !== 'string' && !Number.isInteger(color)) {
      throw new CommError(`split: the color must be an integer, a string or null, but is ${show(color)}.`);
    }
    if (!Number.isFinite(key)) throw new CommError(`split: the key must be a number, but is ${show(key)}.`);
    const member = this.group.state.members[this.rank];
    const own = { color, key, member, context: this.shared.newContext() };
    const all = await this.run('split', undefined, (exchange) => allgather(exchange, own));
    if (color === null) return undefined as never;
    const joined = all.filter((each) => each.color === color).sort((a, b) => a.key - b.key);
    const members = joined.map((each) => each.member);
    const contexts = joined.map((each) => each.context);
    return new Communicator(new Group({ members, contexts, collectiveCount: 0 }, member), this.shared) as never;
  }

  phase(): Phase {
    checkCaller('phase', this.post);
    return new SparsePhase(this.group, this.post, this.shared.exchanges, this.shared.phases);
  }

  private capture<Value>(value: Value): Value {
    return this.post.codec.clone(value, 'message');
  }

  private isRoot(call: string, root: number): boolean {
    return checkPeer(call, 'root', root, this.size) === this.rank;
  }

  private reduceOwn<Value>(call: string, own: Value, op: unknown, root: number): Promise<Value | undefined> {
    this.isRoot(call, root);
    const reduction = reductionOf(call, own, op);
    return this.run('reduce', root, (exchange) => reduce(exchange, own, reduction.combine, root), reduction);
  }

  private allreduceOwn<Value>(call: string, own: Value, op: unknown): Promise<Value> {
    const reduction = reductionOf(call, own, op);
    const algorithm = (exchange: Exchange): Promise<Value> =>
      typeof op === 'string' && isTypedArray(own) && suitsRing(own, this.size)
        ? allreduceOnRing(exchange, own, reduction.combine)
        : allreduce(exchange, own, reduction.combine);
    return this.run('allreduce', undefined, algorithm, reduction);
  }

  private run<Value>(
    name: CallName,
    root: number | undefined,
    algorithm: (exchange: Exchange) => Promise<Value>,
    operands?: Omit<Reduction<never>, 'combine'>,
  ): Promise<Value> {
    checkCaller(name, this.post);
    const call = {
      name,
      root,
      operator: operands?.operator,
      operandType: operands?.operandType,
      length: operands?.length,
    };
    return this.shared.exchanges.run(this.group, call, algorithm);
  }
}
