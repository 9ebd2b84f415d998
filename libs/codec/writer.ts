import { constants } from 'node:buffer';
import type { Region } from '#libs/contracts';
import { Refusal } from './errors.ts';
import { Tag } from './format.ts';
import { copyRegion, regionOf } from './region.ts';
import { type Snippet, snippetOf, writeSnippet } from './snippet.ts';

const { MAX_LENGTH } = constants;

export type Primitive = undefined | null | boolean | number | string | bigint;

const INITIAL_BYTES = 1024;
/** Scratch memory beyond this is given back after each value. */
const KEPT_BYTES = 1024 * 1024;
/** A tag and the longest length or number. */
const TOKEN_BYTES = 9;
const SHORT_STRING_LENGTH = 48;
const BEYOND_LATIN1 = /[\u0100-\uffff]/;

export function checkEncodedLength(byteLength: number): void {
  if (byteLength <= MAX_LENGTH) return;
  throw new Refusal(
    `larger than the ${MAX_LENGTH} bytes that one buffer holds in this version of Node`,
    'Spread it over more ranks or messages.',
  );
}

/** Appends tokens to scratch memory that grows as needed. */
export class Writer {
  length = 0;
  private region = regionOf(new ArrayBuffer(INITIAL_BYTES));
  private capacity = INITIAL_BYTES;

  clear(): void {
    this.length = 0;
    if (this.capacity > KEPT_BYTES) this.resize(INITIAL_BYTES);
  }

  copyTo(region: Region, offset: number): void {
    copyRegion(region, offset, this.region, 0, this.length);
  }

  snippetSince(start: number): Snippet | undefined {
    return snippetOf(this.region, start, this.length);
  }

  snippet(snippet: Snippet): void {
    this.reserve(snippet.byteLength);
    writeSnippet(this.region, this.length, snippet);
    this.length += snippet.byteLength;
  }

  byte(value: number): void {
    this.reserve(1);
    this.region.bytes[this.length++] = value;
  }

  /** A non-negative safe integer, seven bits a byte, lowest first. */
  varint(value: number): void {
    this.reserve(TOKEN_BYTES);
    const bytes = this.region.bytes;
    let at = this.length;
    let rest = value;
    for (; rest > 0x7fffffff; rest = Math.floor(rest / 128)) bytes[at++] = (rest % 128) | 128;
    for (; rest > 127; rest >>>= 7) bytes[at++] = rest | 128;
    bytes[at++] = rest;
    this.length = at;
  }

  counted(tag: number, count: number): void {
    this.byte(tag);
    this.varint(count);
  }

  primitive(value: Primitive): void {
    if (typeof value === 'number') this.number(value);
    else if (typeof value === 'string') this.string(value);
    else if (typeof value === 'boolean') this.byte(value ? Tag.True : Tag.False);
    else if (typeof value === 'bigint') this.bigint(value);
    else this.byte(value === null ? Tag.Null : Tag.Undefined);
  }

  number(value: number): void {
    if ((value | 0) === value && (value !== 0 || 1 / value > 0)) {
      if (value < 0) this.counted(Tag.Negative, -value);
      else if (value < 128) this.byte(Tag.Small + value);
      else this.counted(Tag.Positive, value);
      return;
    }
    this.reserve(TOKEN_BYTES);
    const { view } = this.region;
    const at = this.length;
    view.setUint8(at, Tag.Double);
    if (Number.isNaN(value)) view.setBigUint64(at + 1, 0x7ff8000000000000n, true);
    else view.setFloat64(at + 1, value, true);
    this.length = at + TOKEN_BYTES;
  }

  string(text: string): void {
    if (text.length <= SHORT_STRING_LENGTH && this.shortLatin1(text)) return;
    const isWide = BEYOND_LATIN1.test(text);
    const byteLength = isWide ? text.length * 2 : text.length;
    this.counted(isWide ? Tag.Utf16 : Tag.Latin1, text.length);
    this.reserve(byteLength);
    Buffer.from(this.region.view.buffer, this.length, byteLength).write(text, isWide ? 'utf16le' : 'latin1');
    this.length += byteLength;
  }

  private shortLatin1(text: string): boolean {
    const count = text.length;
    this.reserve(2 + count);
    const bytes = this.region.bytes;
    const start = this.length + 2;
    for (let i = 0; i < count; i++) {
      const code = text.charCodeAt(i);
      if (code > 0xff) return false;
      bytes[start + i] = code;
    }
    bytes[start - 2] = Tag.Latin1;
    bytes[start - 1] = count;
    this.length = start + count;
    return true;
  }

  private bigint(value: bigint): void {
    this.byte(value < 0n ? Tag.NegativeBigInt : Tag.BigInt);
    this.string((value < 0n ? -value : value).toString(16));
  }

  private reserve(byteLength: number): void {
    if (this.length + byteLength > this.capacity) this.grow(this.length + byteLength);
  }

  private grow(neededBytes: number): void {
    checkEncodedLength(neededBytes);
    this.resize(Math.min(MAX_LENGTH, Math.max(neededBytes, this.capacity * 2)));
  }

  private resize(capacity: number): void {
    const region = regionOf(new ArrayBuffer(capacity));
    this.copyTo(region, 0);
    this.region = region;
    this.capacity = capacity;
  }
}
