import type { Region } from '#libs/contracts';

/** Longer runs are not worth remembering. */
const MAX_SNIPPET_BYTES = 256;

/** A short run of encoded bytes, kept as words so that it is written and compared four bytes at a time. */
export interface Snippet {
  readonly byteLength: number;
  /** The last word overlaps the one before it when the length is not a multiple of 4. */
  readonly words: readonly number[];
}

export function snippetOf(region: Region, start: number, end: number): Snippet | undefined {
  const byteLength = end - start;
  if (byteLength < 4 || byteLength > MAX_SNIPPET_BYTES) return undefined;
  const words: number[] = [];
  for (let at = start; at < end; at += 4) words.push(region.view.getInt32(Math.min(at, end - 4), true));
  return { byteLength, words };
}

export function writeSnippet({ view }: Region, start: number, { byteLength, words }: Snippet): void {
  const last = words.length - 1;
  for (let i = 0; i < last; i++) view.setInt32(start + i * 4, words[i], true);
  view.setInt32(start + byteLength - 4, words[last], true);
}

export function matchesSnippet({ view }: Region, start: number, { byteLength, words }: Snippet): boolean {
  const last = words.length - 1;
  for (let i = 0; i < last; i++) if (view.getInt32(start + i * 4, true) !== words[i]) return false;
  return view.getInt32(start + byteLength - 4, true) === words[last];
}
