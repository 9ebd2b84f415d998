function rotate(value: number, bits: number): number {
  return (value << bits) | (value >>> (32 - bits));
}

function scramble(value: number): number {
  let mixed = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return mixed ^ (mixed >>> 15);
}

/** Blackman and Vigna's xoshiro128**: small enough to save with every image. */
export class RandomStream {
  readonly state = new Int32Array(4);

  /** Each list of safe integers gives a stream of its own. */
  constructor(...keys: number[]) {
    const words = keys.flatMap((key) => [key | 0, Math.floor(key / 2 ** 32) | 0]);
    for (let lane = 0; lane < 4; lane++) {
      this.state[lane] = words.reduce((hash, word) => scramble((hash + 0x9e3779b9) ^ word), lane + 1);
    }
  }

  /** From 0 up to 1, with 53 random bits. */
  next(): number {
    return ((this.nextWord() >>> 5) * 2 ** 26 + (this.nextWord() >>> 6)) / 2 ** 53;
  }

  private nextWord(): number {
    const { state } = this;
    const a = state[0];
    const b = state[1];
    const c = state[2] ^ a;
    const d = state[3] ^ b;
    state[0] = a ^ d;
    state[1] = b ^ c;
    state[2] = c ^ (b << 9);
    state[3] = rotate(d, 11);
    return Math.imul(rotate(Math.imul(b, 5), 7), 9);
  }
}
