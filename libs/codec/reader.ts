import type { Region } from '#libs/contracts';
import { damaged } from './errors.ts';
import { Tag } from './format.ts';
import { NATIVE_CALL_BYTES, regionOf } from './region.ts';
import { matchesSnippet, type Snippet, snippetOf } from './snippet.ts';
import type { Primitive } from './writer.ts';

const NOWHERE = regionOf(new ArrayBuffer(0));
const MAX_VARINT_SCALE = 128 ** 7;

/** Keys and tags repeat. Finding one here is quicker than making it, and V8 already knows it as a property name. */
const recentStrings = Array.from({ length: 4096 }, () => '');
const CACHED_STRING_LENGTH = 32;

/** Reads what a `Writer` wrote, and never past the end it was given. */
export class Reader {
  private region = NOWHERE;
  private at = 0;
  private end = 0;

  open(region: Region, start: number, end: number): this {
    this.region = region;
    this.at = start;
    this.end = end;
    return this;
  }

  /** Checks that everything was read, and lets go of the region. */
  close(): void {
    this.region = NOWHERE;
    if (this.at !== this.end) throw damaged(`${this.end - this.at} bytes follow its end`);
  }

  /** Passes over some bytes and gives the offset of the first. */
  skip(byteLength: number): number {
    const start = this.at;
    if (byteLength > this.end - start) throw damaged('it ends too soon');
    this.at = start + byteLength;
    return start;
  }

  /** The next four bytes, without reading them. 0 near the end. */
  peekWord(): number {
    return this.end - this.at < 4 ? 0 : this.region.view.getInt32(this.at, true);
  }

  snippetSince(start: number): Snippet | undefined {
    return snippetOf(this.region, start, this.at);
  }

  /** Passes over the snippet if it is what comes next. */
  skipSnippet(snippet: Snippet): boolean {
    if (snippet.byteLength > this.end - this.at || !matchesSnippet(this.region, this.at, snippet)) return false;
    this.at += snippet.byteLength;
    return true;
  }

  byte(): number {
    return this.region.bytes[this.skip(1)];
  }

  varint(): number {
    let byte = this.byte();
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      if (scale > MAX_VARINT_SCALE) throw damaged('a length has too many digits');
      byte = this.byte();
      value += (byte & 127) * scale;
    }
    return value;
  }

  /** How many items follow. Each takes at least a byte, which bounds what damaged bytes can ask for. */
  count(): number {
    const count = this.varint();
    if (count > this.end - this.at) throw damaged('it ends too soon');
    return count;
  }

  /** Strings are cut to `maxLength` characters. */
  primitive(tag: number, maxLength = Infinity): Primitive {
    if (tag >= Tag.Small) return tag - Tag.Small;
    switch (tag) {
      case Tag.Double:
        return this.region.view.getFloat64(this.skip(8), true);
      case Tag.Latin1:
      case Tag.Utf16:
        return this.text(tag, maxLength);
      case Tag.Positive:
        return this.varint() | 0;
      case Tag.Negative:
        return -this.varint() | 0;
      case Tag.True:
        return true;
      case Tag.False:
        return false;
      case Tag.Null:
        return null;
      case Tag.Undefined:
        return undefined;
      case Tag.BigInt:
        return this.magnitude();
      case Tag.NegativeBigInt:
        return -this.magnitude();
      default:
        throw damaged(`tag ${tag} is out of place`);
    }
  }

  string(): string {
    const tag = this.byte();
    if (tag !== Tag.Latin1 && tag !== Tag.Utf16) throw damaged(`tag ${tag} stands where a string belongs`);
    return this.text(tag, Infinity);
  }

  number(): number {
    const value = this.primitive(this.byte());
    if (typeof value !== 'number') throw damaged(`a ${typeof value} stands where a number belongs`);
    return value;
  }

  private magnitude(): bigint {
    return BigInt(`0x${this.string()}`);
  }

  private text(tag: number, maxLength: number): string {
    const length = this.varint();
    const unitBytes = tag === Tag.Latin1 ? 1 : 2;
    const start = this.skip(length * unitBytes);
    if (tag === Tag.Latin1 && length <= CACHED_STRING_LENGTH) return this.shortLatin1(start, length);
    return this.slice(tag === Tag.Latin1 ? 'latin1' : 'utf16le', start, Math.min(length, maxLength) * unitBytes);
  }

  private shortLatin1(start: number, length: number): string {
    const bytes = this.region.bytes;
    let hash = length;
    for (let i = 0; i < length; i++) hash = (Math.imul(hash, 31) + bytes[start + i]) | 0;
    const slot = (hash ^ (hash >>> 12)) & (recentStrings.length - 1);
    const recent = recentStrings[slot];
    if (recent.length === length) {
      let same = 0;
      while (same < length && recent.charCodeAt(same) === bytes[start + same]) same++;
      if (same === length) return recent;
    }
    return (recentStrings[slot] = this.slice('latin1', start, length));
  }

  private slice(encoding: BufferEncoding, start: number, byteLength: number): string {
    const end = start + byteLength;
    if (end <= NATIVE_CALL_BYTES) return this.region.bytes.toString(encoding, start, end);
    return this.region.bytes.subarray(start, end).toString(encoding);
  }
}
