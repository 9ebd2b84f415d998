import type { Region } from '#libs/contracts';

/** Sizes that are mostly small, with some that wrap a first ring and a few that outgrow it. */
export function* randomSizes(seed: number, count: number) {
  let state = seed;
  const below = (bound: number) => (state = (state * 48271) % 0x7fffffff) % bound;
  for (let index = 0; index < count; index++) {
    const kind = below(1000);
    yield below(kind < 900 ? 100 : kind < 998 ? 20_000 : 1_500_000);
  }
}

/** An odd length, so that a frame that is shifted or stale does not match. */
const patternOf = (index: number) => Buffer.from(`<${String(index).padStart(11, '-')}>`);

export function fillFrame(region: Region, offset: number, byteLength: number, index: number) {
  region.bytes.fill(patternOf(index), offset, offset + byteLength);
}

export function isFrame(bytes: Buffer, byteLength: number, index: number) {
  return bytes.equals(Buffer.alloc(byteLength, patternOf(index)));
}
