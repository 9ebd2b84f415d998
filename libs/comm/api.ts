// The communicator as programs see it. The SDK exports these types.
import type { TypedArray } from '#libs/codec';

/**
 * What a message carries when the program names no type. It is `any`, as for `JSON.parse`: only the sender knows.
 * @example const { data } = await comm.recv<Float64Array>(0); // typed instead
 */
// oxlint-disable-next-line typescript/no-explicit-any
export type Untyped = any;

/**
 * A non-negative integer, or a string of at most 200 characters.
 * @example await comm.send(1, edge, 'halo');
 */
export type Tag = number | string;

/**
 * The type of `ANY`.
 * @example const from: number | Any = strict ? 0 : ANY;
 */
export type Any = symbol & { readonly wavemark: 'ANY' };

/**
 * A rank, or `null` for nobody, such as the neighbour past a grid's edge. A call to or from nobody resolves at once.
 * @example const up: Peer = comm.rank > 0 ? comm.rank - 1 : null;
 */
export type Peer = number | null;

/**
 * A message. From nobody, `source` is `null` and `data` is `undefined`.
 * @example const { source, tag, data }: Received<string> = await comm.recv<string>();
 */
export interface Received<Data = Untyped> {
  source: number;
  tag: Tag;
  data: Data;
}

/**
 * What `recvInto` received. `length` counts elements, and is 0 from nobody.
 * @example const { length }: Filled = await comm.recvInto(buffer, 0);
 */
export interface Filled {
  source: number;
  tag: Tag;
  length: number;
}

/**
 * A message that is waiting. `byteLength` is a typed array's own, and for any other value its encoded size.
 * @example const waiting: Probed | undefined = await comm.probe();
 */
export interface Probed {
  source: number;
  tag: Tag;
  byteLength: number;
}

/**
 * The operand of `'minloc'` and `'maxloc'`: two numbers, or two typed arrays of one length. Ties go to the lower index.
 * @example const worst: Located = await comm.allreduce({ value: error, index: comm.rank }, 'maxloc');
 */
export interface Located<Value = number, Index = number> {
  value: Value;
  index: Index;
}

/**
 * The built-in operators. On arrays they work element by element.
 * @example const op: NamedOperator = 'sum';
 */
export type NamedOperator = 'sum' | 'prod' | 'min' | 'max' | 'and' | 'or' | 'xor' | 'minloc' | 'maxloc';

/**
 * A built-in operator, or an associative function, which is applied in rank order and may change its arguments.
 * @example const names = await comm.allreduce([name], (a, b) => [...a, ...b]);
 */
export type Operator<Value> = NamedOperator | ((left: Value, right: Value) => Value);

/** Combining `1` with others gives a number, not a `1`. */
type Widened<Value> = Value extends number
  ? number
  : Value extends bigint
    ? bigint
    : Value extends boolean
      ? boolean
      : Value extends string
        ? string
        : Value;

/** The calls between two ranks. Not awaiting one is its non-blocking form. */
export interface PointToPointCalls {
  /**
   * This rank's number, from 0.
   * @example if (comm.rank === 0) emit('hello');
   */
  readonly rank: number;
  /**
   * How many ranks there are.
   * @example const next = (comm.rank + 1) % comm.size;
   */
  readonly size: number;
  /**
   * Sends `data` as it is at the call. It waits only for back-pressure, never for a matching receive.
   * @example await comm.send(1, { cells }, 'update');
   */
  send<Data = Untyped>(to: Peer, data: Data, tag?: Tag): Promise<void>;
  /**
   * Receives the first matching message. Both `from` and `tag` default to `ANY`.
   * @example const { source, data } = await comm.recv<number>(ANY, 'score', { signal: AbortSignal.timeout(100) });
   */
  recv<Data = Untyped>(from?: Peer | Any, tag?: Tag | Any, options?: { signal?: AbortSignal }): Promise<Received<Data>>;
  /**
   * Receives a typed array into one of the same type. One that does not fit is an error, and is consumed.
   * @example await comm.recvInto(grid.subarray(0, width), up);
   */
  recvInto(buffer: TypedArray, from?: Peer | Any, tag?: Tag | Any): Promise<Filled>;
  /**
   * Sends and receives with one tag.
   * @example const { data } = await comm.sendrecv(right, lastColumn, left);
   */
  sendrecv<Data = Untyped>(to: Peer, data: Data, from: Peer | Any, tag?: Tag): Promise<Received<Data>>;
  /**
   * Describes the message that `recv` would get, without waiting for one or consuming it.
   * @example if (await comm.probe(0, 'stop')) return 'done';
   */
  probe(from?: Peer | Any, tag?: Tag | Any): Promise<Probed | undefined>;
}

/**
 * A group of ranks that exchange messages. Every member makes the same collective calls in the same order.
 * @example const total = (comm: Comm, value: number) => comm.allreduce(value, 'sum');
 */
export interface Comm extends PointToPointCalls {
  /**
   * Waits until every rank has called it.
   * @example await comm.barrier();
   */
  barrier(): Promise<void>;
  /**
   * Gives every rank the root's value.
   * @example const plan = await comm.bcast(comm.rank === 0 ? makePlan() : undefined);
   */
  bcast<Value>(value: Value | undefined, root?: number): Promise<Value>;
  /**
   * Combines the ranks' values. Every rank gets the same bits, on every run with this many ranks.
   * @example const norm = Math.sqrt(await comm.allreduce(squares, 'sum'));
   */
  allreduce<Value>(value: Value, op: Operator<Widened<Value>>): Promise<Widened<Value>>;
  /**
   * As `allreduce`, into the array itself. Leave the array alone until the call resolves.
   * @example await comm.allreduceInPlace(histogram, 'sum');
   */
  allreduceInPlace<Values extends TypedArray>(array: Values, op: Operator<Values>): Promise<void>;
  /**
   * Combines the ranks' values on the root. The others get `undefined`.
   * @example const total = await comm.reduce(count, 'sum');
   */
  reduce<Value>(value: Value, op: Operator<Widened<Value>>, root?: number): Promise<Widened<Value> | undefined>;
  /**
   * As `reduce`, into the root's array. The other ranks' arrays stay as they are.
   * @example await comm.reduceInPlace(histogram, 'sum');
   */
  reduceInPlace<Values extends TypedArray>(array: Values, op: Operator<Values>, root?: number): Promise<void>;
  /**
   * Takes one value for each rank, and gives each rank the combination of the values meant for it.
   * @example const incoming = await comm.reduceScatter(countsByOwner, 'sum');
   */
  reduceScatter<Value>(values: readonly Value[], op: Operator<Widened<Value>>): Promise<Widened<Value>>;
  /**
   * Combines the values of this rank and those below it.
   * @example const end = await comm.scan(count, 'sum');
   */
  scan<Value>(value: Value, op: Operator<Widened<Value>>): Promise<Widened<Value>>;
  /**
   * Combines the values of the ranks below this one. Rank 0 gets `undefined`.
   * @example const firstId = (await comm.exscan(count, 'sum')) ?? 0;
   */
  exscan<Value>(value: Value, op: Operator<Widened<Value>>): Promise<Widened<Value> | undefined>;
  /**
   * Gives the root every rank's value, by rank. The others get `undefined`.
   * @example const rows = await comm.gather(state.rows);
   */
  gather<Value>(value: Value, root?: number): Promise<Value[] | undefined>;
  /**
   * Gives every rank every rank's value, by rank.
   * @example const counts = await comm.allgather(items.length);
   */
  allgather<Value>(value: Value): Promise<Value[]>;
  /**
   * Gives each rank its own element of the root's array.
   * @example const share = await comm.scatter(comm.rank === 0 ? shares : undefined);
   */
  scatter<Value>(values: readonly Value[] | undefined, root?: number): Promise<Value>;
  /**
   * Takes one value for each rank, and gives the values that each rank had for this one.
   * @example const incoming = await comm.alltoall(bucketsByOwner);
   */
  alltoall<Value>(values: readonly Value[]): Promise<Value[]>;
  /**
   * Makes a communicator of the ranks that give the same color, numbered by key and then by rank. It may be kept in
   * `state`. A rank whose color is `null` joins none.
   * @example const row = await comm.split(Math.floor(comm.rank / columns));
   */
  split(color: number | string, key?: number): Promise<Comm>;
  split(color: number | string | null, key?: number): Promise<Comm | undefined>;
  /**
   * Opens a sparse exchange, for when receivers do not know their senders.
   * @example
   * const phase = comm.phase();
   * phase.to(owner).u32(vertex).f64(distance);
   * for (const parcel of await phase.exchange()) while (!parcel.done) relax(parcel.u32(), parcel.f64());
   */
  phase(): Phase;
}

/**
 * One round of packing and exchanging. Its cost follows the peers used plus log(size).
 * @example const phase: Phase = comm.phase();
 */
export interface Phase {
  /**
   * The packer for one peer. All that it holds travels as one message, even if that is nothing.
   * @example phase.to(3).u32(7);
   */
  to(rank: Peer): Packer;
  /**
   * Sends what was packed, and gives the parcels for this rank, sorted by source. It is collective.
   * @example const parcels = await phase.exchange();
   */
  exchange(): Promise<Parcel[]>;
  /**
   * As `exchange`, but gives each parcel as it arrives. Read it to the end.
   * @example for await (const parcel of phase.stream()) total += parcel.f64();
   */
  stream(): AsyncIterableIterator<Parcel>;
}

/**
 * Appends to a parcel. Each method checks its range and returns the packer.
 * @example phase.to(1).i32(-1).u32(2).f64(0.5).bytes(pixels).value({ name: 'tile' });
 */
export interface Packer {
  /** How much has been packed. */
  readonly byteLength: number;
  i32(value: number): this;
  u32(value: number): this;
  f64(value: number): this;
  /** The bytes that the view shows, with their length. */
  bytes(value: ArrayBufferView): this;
  /** Anything that a message can carry. */
  value(value: unknown): this;
}

/**
 * What one rank packed for this one. Read the same kinds in the same order, and finish a parcel once begun.
 * @example while (!parcel.done) edges.push([parcel.u32(), parcel.u32()]);
 */
export interface Parcel {
  readonly source: number;
  readonly byteLength: number;
  /** True when all of it has been read. */
  readonly done: boolean;
  i32(): number;
  u32(): number;
  f64(): number;
  /** A copy, in a buffer of its own. */
  bytes(): Uint8Array;
  value<Value = Untyped>(): Value;
}
