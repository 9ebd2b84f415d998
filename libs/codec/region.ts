import type { Region } from '#libs/contracts';

/** Node's native calls take 32-bit offsets and lengths, so larger work goes in pieces of this size. */
export const NATIVE_CALL_BYTES = 2 ** 30;

/** Up to here a loop is quicker than making the views that a native copy needs. */
const LOOP_BYTES = 128;

export function regionOf(buffer: ArrayBufferLike): Region {
  return {
    bytes: Buffer.from(buffer),
    view: new DataView(buffer),
    words: new Int32Array(buffer, 0, Math.floor(buffer.byteLength / 4)),
    doubles: new Float64Array(buffer, 0, Math.floor(buffer.byteLength / 8)),
  };
}

export function copyRegion(target: Region, to: number, source: Region, from: number, byteLength: number): void {
  if (byteLength > LOOP_BYTES) return copyMemory(target.view.buffer, to, source.view.buffer, from, byteLength);
  const output = target.view;
  const input = source.view;
  let done = 0;
  for (; done + 4 <= byteLength; done += 4) output.setInt32(to + done, input.getInt32(from + done, true), true);
  for (; done < byteLength; done++) output.setUint8(to + done, input.getUint8(from + done));
}

/**
 * `fill` with a pattern as long as its target is a plain memcpy. `set` and `copy` are not: on shared memory they
 * move single bytes unless both ends are aligned alike.
 */
export function copyMemory(
  target: ArrayBufferLike,
  to: number,
  source: ArrayBufferLike,
  from: number,
  byteLength: number,
): void {
  for (let done = 0; done < byteLength; done += NATIVE_CALL_BYTES) {
    const pieceBytes = Math.min(NATIVE_CALL_BYTES, byteLength - done);
    Buffer.from(target, to + done, pieceBytes).fill(new Uint8Array(source, from + done, pieceBytes));
  }
}
