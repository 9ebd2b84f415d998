import type { Region } from '#libs/contracts';
import { Builder } from './builder.ts';
import { Classes, type Extension, type ValueClass } from './classes.ts';
import { Encoder } from './encoder.ts';
import { asDamage, ValueError } from './errors.ts';
import { ALIGNMENT, isPrimitiveTag, Tag } from './format.ts';
import { readFirstTag } from './header.ts';
import { parseJson } from './json-parser.ts';
import { printJson } from './json-printer.ts';
import { parse, readLoneType } from './parser.ts';
import { preview } from './preview.ts';
import { Reader } from './reader.ts';
import { regionOf } from './region.ts';
import { accepts, cloneTypedArray, hasElements, readInto, readView, type TypedArray, viewTypeOf } from './views.ts';

/** Smaller encodings pass through a region that is kept, because making one costs more than copying them. */
const STAGE_BYTES = 4096;

/** What one call of `encode`, `decodeBytes`, `clone` or `toJson` works in. */
interface Workspace {
  readonly encoder: Encoder;
  readonly stage: Region;
}

const primitiveReader = new Reader();

/** Turns values into canonical bytes or lossless JSON, and back. docs/values.md says which values. */
export class Codec {
  private readonly classes: Classes;
  /** Only for `prepare` and `write`, so that any other call may come between the two. */
  private readonly encoder: Encoder;
  private isPreparing = false;
  private spare: Workspace | undefined;

  constructor(options: { classes?: readonly ValueClass[]; extensions?: readonly Extension[] } = {}) {
    this.classes = new Classes(options.classes ?? [], options.extensions ?? []);
    this.encoder = new Encoder(this.classes);
  }

  /** Walks the value and gives its encoded length. Typed arrays are only referenced: leave them alone until `write`. */
  prepare(value: unknown, rootName: string): number {
    if (this.isPreparing) throw new ValueError('A save() method must not send or save anything itself.');
    this.isPreparing = true;
    try {
      this.encoder.clear();
      return this.encoder.prepare(value, rootName);
    } finally {
      this.isPreparing = false;
    }
  }

  /** Writes every byte of what was last prepared, at an offset that is a multiple of 8, and lets go of it. */
  write(region: Region, offset: number): void {
    this.encoder.write(region, offset);
  }

  /** The result never aliases the region. */
  decode(region: Region, offset: number, byteLength: number): unknown {
    const tag = readFirstTag(region, offset, byteLength);
    if (tag === Tag.LoneView) {
      return readView(readLoneType(region, offset, byteLength), region, offset + ALIGNMENT, byteLength - ALIGNMENT);
    }
    if (isPrimitiveTag(tag)) return decodePrimitive(tag, region, offset, byteLength);
    const builder = new Builder(this.classes);
    parse(region, offset, byteLength, builder);
    return builder.result;
  }

  /** Copies an encoded lone typed array to the start of `target`, and gives its length in elements. */
  decodeInto(target: TypedArray, region: Region, offset: number, byteLength: number): number {
    if (readFirstTag(region, offset, byteLength) === Tag.LoneView) {
      const type = readLoneType(region, offset, byteLength);
      const length = (byteLength - ALIGNMENT) / type.elementBytes;
      if (accepts(target, type) && length <= target.length) {
        readInto(target, type, region, offset + ALIGNMENT, byteLength - ALIGNMENT);
        return length;
      }
    }
    throw new ValueError(
      `The message is ${preview(region, offset, byteLength)}, which does not fit the receiving ` +
        `${target[Symbol.toStringTag]}(${target.length}). Receive into a long enough array of its type, or use recv().`,
    );
  }

  /** `prepare` and `write` into fresh memory. */
  encode(value: unknown, rootName: string): Uint8Array {
    const workspace = this.borrow();
    const byteLength = workspace.encoder.prepare(value, rootName);
    const region = writeOut(workspace, byteLength);
    this.spare = workspace;
    const bytes = new Uint8Array(region.view.buffer, 0, byteLength);
    return region === workspace.stage ? bytes.slice() : bytes;
  }

  decodeBytes(bytes: Uint8Array): unknown {
    if (bytes.length > STAGE_BYTES) return this.decode(regionOf(bytes.buffer), bytes.byteOffset, bytes.length);
    const workspace = this.borrow();
    workspace.stage.bytes.set(bytes);
    const value = this.decode(workspace.stage, 0, bytes.length);
    this.spare = workspace;
    return value;
  }

  /** What `decode` would give for the value's encoding. */
  clone<T>(value: T, rootName: string): T {
    if (typeof value !== 'object' && typeof value !== 'function' && typeof value !== 'symbol') return value;
    const type = ArrayBuffer.isView(value) ? viewTypeOf(value) : undefined;
    if (type && hasElements(type)) return cloneTypedArray(value as TypedArray, type) as T;
    const workspace = this.borrow();
    const byteLength = workspace.encoder.prepare(value, rootName);
    const copy = this.decode(writeOut(workspace, byteLength), 0, byteLength);
    this.spare = workspace;
    return copy as T;
  }

  /** JSON text. For plain data it is exactly what `JSON.stringify` gives. */
  toJson(value: unknown, rootName: string): string {
    const workspace = this.borrow();
    const { encoder } = workspace;
    const byteLength = encoder.prepare(value, rootName);
    try {
      const text = encoder.isPlainJson ? stringifyUnlessTooDeep(value) : undefined;
      return text ?? printJson(writeOut(workspace, byteLength), byteLength);
    } catch (cause) {
      throw new ValueError(`${rootName} is too large for JSON text. Split it into smaller values.`, rootName, {
        cause,
      });
    } finally {
      encoder.clear();
      this.spare = workspace;
    }
  }

  fromJson(text: string): unknown {
    return parseJson(text, this.classes);
  }

  /** A `save()` or `load()` that calls the codec again finds no spare, and gets a workspace of its own. */
  private borrow(): Workspace {
    const { spare } = this;
    this.spare = undefined;
    return spare ?? { encoder: new Encoder(this.classes), stage: regionOf(new ArrayBuffer(STAGE_BYTES)) };
  }
}

function writeOut({ encoder, stage }: Workspace, byteLength: number): Region {
  const region = byteLength <= STAGE_BYTES ? stage : regionOf(new ArrayBuffer(byteLength));
  encoder.write(region, 0);
  return region;
}

function decodePrimitive(tag: number, region: Region, offset: number, byteLength: number): unknown {
  try {
    const value = primitiveReader.open(region, offset + 2, offset + byteLength).primitive(tag);
    primitiveReader.close();
    return value;
  } catch (error) {
    throw asDamage(error);
  }
}

function stringifyUnlessTooDeep(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}
