// A Bloom filter over every run of four characters in a block of log lines, and over their ranks, attempts and streams.
import type { LogFilter } from '#libs/contracts';

const INDEX_BITS = 15;
const RUN_LENGTH = 4;
export const SIEVE_BYTES = 2 ** INDEX_BITS / 8;

type Origin = Omit<LogFilter, 'search'>;

function bitOf(word: number): number {
  return Math.imul(word, 0x9e3779b1) >>> (32 - INDEX_BITS);
}

function eachTextBit(text: string, visit: (bit: number) => void): void {
  for (let at = 0, run = 0; at < text.length; at++) {
    // The bit that is set here is the one that tells capitals from small letters.
    run = (run << 8) | (text.charCodeAt(at) & 0xff) | 0x20;
    if (at >= RUN_LENGTH - 1) visit(bitOf(run));
  }
}

function eachOriginBit({ rank, attempt, stream }: Origin, visit: (bit: number) => void): void {
  for (const [kind, value] of [rank, attempt, stream && Number(stream === 'stderr')].entries()) {
    // Two bits each, since there is no second run of characters to confirm the first.
    if (value !== undefined) for (const salt of [1, 2]) visit(bitOf((salt << 28) ^ (kind << 24) ^ value));
  }
}

export function addToSieve(sieve: Uint8Array, origin: Origin, lines: readonly string[]): void {
  const set = (bit: number): void => void (sieve[bit >>> 3] |= 1 << (bit & 7));
  eachOriginBit(origin, set);
  for (const line of lines) eachTextBit(line, set);
}

/** Gives a test that is false only for blocks in which no line can match. */
export function sieveTest(filter: LogFilter): (sieve: Uint8Array) => boolean {
  const bits: number[] = [];
  const need = (bit: number): number => bits.push(bit);
  eachOriginBit(filter, need);
  eachTextBit(filter.search ?? '', need);
  return (sieve): boolean => bits.every((bit): boolean => (sieve[bit >>> 3] & (1 << (bit & 7))) !== 0);
}
