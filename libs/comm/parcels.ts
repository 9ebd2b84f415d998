import { regionOf, type Codec } from '#libs/codec';
import type { Region } from '#libs/contracts';
import type { Packer, Parcel } from './api.ts';
import { CommError, show } from './errors.ts';
import { alignUp } from './message.ts';

const FIRST_CAPACITY = 64;
const PARCEL_LIMIT_BYTES = 2 ** 30 - 64;

/** Everything that one phase sends to one peer. Numbers are little-endian and unaligned. */
export class ParcelPacker implements Packer {
  byteLength = 0;
  private view = new DataView(new ArrayBuffer(FIRST_CAPACITY));
  /** Negative once the parcel has been sent, which sends every later call down the slow path. */
  private capacity = FIRST_CAPACITY;

  constructor(private readonly codec: Codec) {}

  i32(value: number): this {
    if (typeof value !== 'number' || (value | 0) !== value) refuse('i32', 'an integer from -2^31 to 2^31 - 1', value);
    const at = this.claim(4);
    this.view.setInt32(at, value, true);
    return this;
  }

  u32(value: number): this {
    if (typeof value !== 'number' || value >>> 0 !== value) refuse('u32', 'an integer from 0 to 2^32 - 1', value);
    const at = this.claim(4);
    this.view.setUint32(at, value, true);
    return this;
  }

  f64(value: number): this {
    if (typeof value !== 'number') refuse('f64', 'a number', value);
    const at = this.claim(8);
    // One spelling of NaN, so that a replay packs the same bytes.
    this.view.setFloat64(at, Number.isNaN(value) ? NaN : value, true);
    return this;
  }

  bytes(value: ArrayBufferView): this {
    if (!ArrayBuffer.isView(value)) refuse('bytes', 'a typed array or a Buffer', value);
    const at = this.claim(4 + value.byteLength);
    this.view.setUint32(at, value.byteLength, true);
    new Uint8Array(this.view.buffer).set(new Uint8Array(value.buffer, value.byteOffset, value.byteLength), at + 4);
    return this;
  }

  value(value: unknown): this {
    const byteLength = this.codec.prepare(value, 'value');
    const region = scratchFor(byteLength);
    this.codec.write(region, 0);
    return this.bytes(region.bytes.subarray(0, byteLength));
  }

  /** Gives what was packed, and refuses any more. */
  seal(): Uint8Array {
    const packed = new Uint8Array(this.view.buffer, 0, this.byteLength);
    this.capacity = -1;
    return packed;
  }

  private claim(byteLength: number): number {
    const at = this.byteLength;
    if (at + byteLength > this.capacity) this.grow(at + byteLength);
    this.byteLength = at + byteLength;
    return at;
  }

  private grow(needed: number): void {
    if (this.capacity < 0) throw new CommError('This phase has been exchanged, so nothing more can be packed into it.');
    if (needed > PARCEL_LIMIT_BYTES) throw new CommError('A parcel holds at most 1 GiB. Use several phases.');
    this.capacity = Math.min(PARCEL_LIMIT_BYTES, Math.max(needed, 2 * this.capacity));
    const grown = new Uint8Array(this.capacity);
    grown.set(new Uint8Array(this.view.buffer, 0, this.byteLength));
    this.view = new DataView(grown.buffer);
  }
}

function refuse(method: string, expected: string, value: unknown): never {
  throw new CommError(`${method}() packs ${expected}, but was given ${show(value)}.`);
}

const sharedScratch = regionOf(new ArrayBuffer(4096));

/** The codec needs aligned memory, which a parcel's contents are not. */
function scratchFor(byteLength: number): Region {
  return byteLength <= sharedScratch.bytes.length ? sharedScratch : regionOf(new ArrayBuffer(alignUp(byteLength)));
}

export class ParcelReader implements Parcel {
  readonly byteLength: number;
  private at = 0;
  private readonly view: DataView;

  constructor(
    readonly source: number,
    private readonly contents: Uint8Array,
    private readonly codec: Codec,
  ) {
    this.byteLength = contents.byteLength;
    this.view = new DataView(contents.buffer, contents.byteOffset, contents.byteLength);
  }

  get done(): boolean {
    return this.at === this.byteLength;
  }

  /** Says how much is left of a parcel that was begun and not finished. */
  get leftOver(): string | undefined {
    if (this.at === 0 || this.done) return undefined;
    return `the parcel from rank ${this.source} partly read (${this.at} of ${this.byteLength} bytes)`;
  }

  i32(): number {
    return this.view.getInt32(this.take(4, 'i32'), true);
  }

  u32(): number {
    return this.view.getUint32(this.take(4, 'u32'), true);
  }

  f64(): number {
    return this.view.getFloat64(this.take(8, 'f64'), true);
  }

  bytes(): Uint8Array {
    return this.takeRun('bytes').slice();
  }

  value<Value>(): Value {
    const encoded = this.takeRun('value');
    const region = scratchFor(encoded.length);
    region.bytes.set(encoded);
    return this.codec.decode(region, 0, encoded.length) as Value;
  }

  private takeRun(method: string): Uint8Array {
    const byteLength = this.view.getUint32(this.take(4, method), true);
    return this.contents.subarray(this.take(byteLength, method), this.at);
  }

  private take(byteLength: number, method: string): number {
    const { at } = this;
    if (at + byteLength > this.byteLength) {
      throw new CommError(
        `${method}() reads past the end of the parcel from rank ${this.source}: it needs ${byteLength} bytes and ` +
          `${this.byteLength - at} are left. Read the same kinds, in the same order, as were packed.`,
      );
    }
    this.at = at + byteLength;
    return at;
  }
}
