// Collectives for large data, in which each byte crosses the network as few times as possible.
import type { TypedArray } from '#libs/codec';
import type { Exchange } from '../exchange.ts';

/** Small enough to stay in cache between being received and being combined. */
const PIECE_BYTES = 256 * 1024;
const SMALLEST_BLOCK_BYTES = 16 * 1024;

let scratch: ArrayBuffer | undefined;

export function suitsRing(array: TypedArray, size: number): boolean {
  return size > 1 && array.byteLength >= size * SMALLEST_BLOCK_BYTES;
}

function piecesOf(array: TypedArray, block: number, size: number): TypedArray[] {
  const end = Math.floor((array.length * (block + 1)) / size);
  const pieceLength = PIECE_BYTES / array.BYTES_PER_ELEMENT;
  const pieces: TypedArray[] = [];
  for (let at = Math.floor((array.length * block) / size); at < end; at += pieceLength) {
    pieces.push(array.subarray(at, Math.min(end, at + pieceLength)));
  }
  return pieces;
}

function scratchLike(piece: TypedArray): TypedArray {
  const type = Buffer.isBuffer(piece) ? Uint8Array : piece.constructor;
  scratch ??= new ArrayBuffer(PIECE_BYTES);
  return new (type as new (buffer: ArrayBuffer, at: number, length: number) => TypedArray)(scratch, 0, piece.length);
}

/**
 * In place. Each block goes once round the ring to be combined and once more to be copied, so every rank ends with
 * the same bits. `combineInto` must be commutative.
 */
export async function allreduceOnRing<Values extends TypedArray>(
  exchange: Exchange,
  array: Values,
  combineInto: (target: Values, other: Values) => unknown,
): Promise<Values> {
  const { rank, size, post } = exchange;
  const next = (rank + 1) % size;
  const previous = (rank + size - 1) % size;
  const hops = 2 * (size - 1);
  for (const piece of piecesOf(array, rank, size)) exchange.send(next, piece);
  for (let hop = 1; hop <= hops; hop++) {
    const combining = hop < size;
    for (const piece of piecesOf(array, (rank + 2 * size - hop) % size, size)) {
      await exchange.receive(previous, ({ region, offset, byteLength }) => {
        const target = combining ? scratchLike(piece) : piece;
        post.codec.decodeInto(target, region, offset, byteLength);
        if (combining) combineInto(piece as Values, target as Values);
      });
      if (hop < hops) exchange.send(next, piece);
    }
  }
  return array;
}

/** Each rank starts with its right-hand neighbour and goes round, so that no rank is everyone's first target. */
export async function alltoall<Value>(exchange: Exchange, values: readonly Value[]): Promise<Value[]> {
  const { rank, size } = exchange;
  const received = Array.from<Value>({ length: size });
  received[rank] = exchange.post.codec.clone(values[rank], 'message');
  for (let distance = 1; distance < size; distance++) {
    exchange.send((rank + distance) % size, values[(rank + distance) % size]);
  }
  for (let distance = 1; distance < size; distance++) {
    const source = (rank - distance + size) % size;
    received[source] = await exchange.receive<Value>(source);
  }
  return received;
}
