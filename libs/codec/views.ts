import { types } from 'node:util';
import type { Region } from '#libs/contracts';
import { damaged } from './errors.ts';
import { copyMemory, copyRegion, regionOf } from './region.ts';

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

/** Anything that shows bytes. An ArrayBuffer counts as a view of all of itself. */
export type View = TypedArray | DataView | ArrayBuffer;

export interface ViewType {
  readonly code: number;
  readonly name: string;
  readonly prototype: object;
  readonly elementBytes: number;
  /** The type's arrays over the stage, by length. Empty for DataView and ArrayBuffer. */
  readonly staged: readonly TypedArray[];
  readonly allocate: (length: number) => View;
  readonly over: (buffer: ArrayBufferLike, byteOffset: number, length: number) => View;
}

interface TypedArrayClass {
  new (length: number): TypedArray;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): TypedArray;
  readonly name: string;
  readonly prototype: object;
  readonly BYTES_PER_ELEMENT: number;
}

/** V8 keeps arrays this small on its heap, and moves one out, slowly, when asked for its `.buffer`. */
const ON_HEAP_BYTES = 64;

/** Up to here, making views for `copyMemory` costs more than it gains. */
const MEDIUM_BYTES = 8192;

/** Small arrays pass through here, so that their `.buffer` is never touched. */
const stage = regionOf(new ArrayBuffer(ON_HEAP_BYTES));

function typedArrayType(code: number, type: TypedArrayClass): ViewType {
  const elementBytes = type.BYTES_PER_ELEMENT;
  const over = (buffer: ArrayBufferLike, byteOffset: number, length: number): TypedArray =>
    new type(buffer, byteOffset, length);
  return {
    code,
    name: type.name,
    prototype: type.prototype,
    elementBytes,
    staged: Array.from({ length: ON_HEAP_BYTES / elementBytes + 1 }, (_, length) => over(stage.view.buffer, 0, length)),
    allocate: (length) => new type(length),
    over,
  };
}

const FLOAT64 = typedArrayType(0, Float64Array);
const UINT8 = typedArrayType(1, Uint8Array);

export const BUFFER: ViewType = {
  ...typedArrayType(2, Uint8Array),
  name: 'Buffer',
  prototype: Buffer.prototype as object,
  allocate: (length) => Buffer.alloc(length),
  over: (buffer, byteOffset, length) => Buffer.from(buffer, byteOffset, length),
};

export const ARRAY_BUFFER: ViewType = {
  code: 3,
  name: 'ArrayBuffer',
  prototype: ArrayBuffer.prototype,
  elementBytes: 1,
  staged: [],
  allocate: (length) => new ArrayBuffer(length),
  over: (buffer) => buffer as ArrayBuffer,
};

const DATA_VIEW: ViewType = {
  code: 4,
  name: 'DataView',
  prototype: DataView.prototype,
  elementBytes: 1,
  staged: [],
  allocate: (length) => new DataView(new ArrayBuffer(length)),
  over: (buffer, byteOffset, length) => new DataView(buffer, byteOffset, length),
};

/** By code. Codes are stored in images: add to the end only. Float16Array exists from Node 24. */
export const VIEW_TYPES: readonly ViewType[] = [
  FLOAT64,
  UINT8,
  BUFFER,
  ARRAY_BUFFER,
  DATA_VIEW,
  ...[
    Int8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float32Array,
    BigInt64Array,
    BigUint64Array,
    (globalThis as { Float16Array?: TypedArrayClass }).Float16Array,
  ].flatMap((type, index) => (type ? [typedArrayType(DATA_VIEW.code + 1 + index, type)] : [])),
];

const typesByPrototype = new Map<unknown, ViewType>(VIEW_TYPES.map((type) => [type.prototype, type]));

export function isTypedArray(value: unknown): value is TypedArray {
  return types.isTypedArray(value);
}

/** The type of a direct instance of a built-in view class. */
export function viewTypeOf(value: ArrayBufferView): ViewType | undefined {
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === FLOAT64.prototype) return FLOAT64;
  return prototype === UINT8.prototype ? UINT8 : typesByPrototype.get(prototype);
}

export function viewTypeAt(code: number): ViewType {
  const type = VIEW_TYPES[code];
  if (type === undefined) throw damaged(`array type ${code} is unknown to this version of Node`);
  return type;
}

export function hasElements(type: ViewType): boolean {
  return type.staged.length > 0;
}

/** Whether `target` can hold the elements of an array of this type as they are. */
export function accepts(target: TypedArray, type: ViewType): boolean {
  return target[Symbol.toStringTag] === (type === BUFFER ? UINT8 : type).name;
}

export function bufferOf(view: View): ArrayBufferLike {
  return ArrayBuffer.isView(view) ? view.buffer : view;
}

export function byteOffsetOf(view: View): number {
  return ArrayBuffer.isView(view) ? view.byteOffset : 0;
}

/** Copies the bytes that a view shows to an offset that is a multiple of 8. */
export function writeView(region: Region, offset: number, view: View, type: ViewType, byteLength: number): void {
  if (type === FLOAT64 && byteLength > ON_HEAP_BYTES && byteLength <= MEDIUM_BYTES) {
    region.doubles.set(view as Float64Array, offset / 8);
  } else if (byteLength > ON_HEAP_BYTES || !hasElements(type)) {
    copyMemory(region.view.buffer, offset, bufferOf(view), byteOffsetOf(view), byteLength);
  } else if (type === FLOAT64) {
    const output = region.view;
    for (let i = 0; i * 8 < byteLength; i++) output.setFloat64(offset + i * 8, (view as Float64Array)[i], true);
  } else if (type === UINT8 || type === BUFFER) {
    const output = region.bytes;
    for (let i = 0; i < byteLength; i++) output[offset + i] = (view as Uint8Array)[i];
  } else if (byteLength > 0) {
    (type.staged[byteLength / type.elementBytes] as Uint8Array).set(view as Uint8Array);
    copyRegion(region, offset, stage, 0, byteLength);
  }
}

/** Fills the start of `target`. */
export function readInto(target: View, type: ViewType, region: Region, offset: number, byteLength: number): void {
  if (byteLength > ON_HEAP_BYTES || !hasElements(type)) {
    copyMemory(bufferOf(target), byteOffsetOf(target), region.view.buffer, offset, byteLength);
  } else if (type === FLOAT64) {
    const input = region.view;
    for (let i = 0; i * 8 < byteLength; i++) (target as Float64Array)[i] = input.getFloat64(offset + i * 8, true);
  } else if (type === UINT8 || type === BUFFER) {
    const input = region.bytes;
    for (let i = 0; i < byteLength; i++) (target as Uint8Array)[i] = input[offset + i];
  } else if (byteLength > 0) {
    copyRegion(stage, 0, region, offset, byteLength);
    (target as Uint8Array).set(type.staged[byteLength / type.elementBytes] as Uint8Array);
  }
}

export function readView(type: ViewType, region: Region, offset: number, byteLength: number): View {
  const view = allocateView(type, byteLength);
  readInto(view, type, region, offset, byteLength);
  return view;
}

export function cloneTypedArray(array: TypedArray, type: ViewType): View {
  const copy = allocateView(type, array.byteLength) as Uint8Array;
  if (copy.length > 0) copy.set(array as Uint8Array);
  return copy;
}

function allocateView(type: ViewType, byteLength: number): View {
  // V8 compiles a call of a constructor that it can see into something quicker.
  if (type === FLOAT64) return new Float64Array(byteLength / 8);
  return type === UINT8 ? new Uint8Array(byteLength) : type.allocate(byteLength / type.elementBytes);
}
