// The generator of the NAS Parallel Benchmarks: x becomes 5^13 · x mod 2^46.

const HALF = 2 ** 23;
const MODULUS = 2 ** 46;
const MULTIPLIER = 5 ** 13;

/** The product has too many bits for a double, so it is put together from 23-bit halves. */
function multiply(a: number, b: number): number {
  const aHigh = Math.floor(a / HALF);
  const bHigh = Math.floor(b / HALF);
  const aLow = a - aHigh * HALF;
  const bLow = b - bHigh * HALF;
  const cross = aHigh * bLow + aLow * bHigh;
  const sum = (cross - Math.floor(cross / HALF) * HALF) * HALF + aLow * bLow;
  return sum >= MODULUS ? sum - MODULUS : sum;
}

export class NasRandom {
  constructor(private seed: number) {}

  /** Between 0 and 1. */
  next(): number {
    this.seed = multiply(MULTIPLIER, this.seed);
    return this.seed / MODULUS;
  }

  /** Leaps over draws in log(count) steps, so that each rank can start at its own part of one sequence. */
  skip(count: number): this {
    for (let left = count, leap = MULTIPLIER; left > 0; left = Math.floor(left / 2), leap = multiply(leap, leap)) {
      if (left % 2 === 1) this.seed = multiply(leap, this.seed);
    }
    return this;
  }
}
