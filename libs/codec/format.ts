/** The first byte of every encoding. docs/values.md describes the format. */
export const VERSION = 1;

/** Encodings with bodies start with a header of this size, and every body starts at a multiple of it. */
export const ALIGNMENT = 8;

export const TABLE_LENGTH_BYTES = 4;

/** These numbers are stored in images: add to them, never change one. */
export const Tag = {
  Undefined: 1,
  Null: 2,
  False: 3,
  True: 4,
  Positive: 5,
  Negative: 6,
  Double: 7,
  Latin1: 8,
  Utf16: 9,
  BigInt: 10,
  NegativeBigInt: 11,

  Reference: 16,
  Record: 17,
  Array: 18,
  Map: 19,
  Set: 20,
  Error: 21,
  Saved: 22,
  Class: 23,
  Props: 24,
  Holes: 25,
  Date: 26,
  RegExp: 27,
  Boxed: 28,
  View: 29,

  /** Only as the second byte: the whole value is one view. */
  LoneView: 32,
  /** Only as the second byte: bodies and their table come before the structure. */
  Bodies: 33,

  /** Plus an integer below 128. */
  Small: 128,
} as const;

export function isPrimitiveTag(tag: number): boolean {
  return tag < Tag.Reference || tag >= Tag.Small;
}

/** A class or a set of properties decorates its first child and has no identity of its own. */
export function hasIdentity(tag: number): boolean {
  return tag !== Tag.Class && tag !== Tag.Props;
}

/** The first key lists of an encoding get numbers, so that objects of one shape spell their keys once. */
export const MAX_NUMBERED_SHAPES = 1024;
export const MAX_NUMBERED_SHAPE_KEYS = 64;

/** The class name of an object without a prototype. */
export const NO_PROTOTYPE = '';

export const ERROR_TYPES: ReadonlyMap<string, { prototype: Error }> = new Map(
  [Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError, AggregateError].map((type) => [
    type.name,
    type,
  ]),
);

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
