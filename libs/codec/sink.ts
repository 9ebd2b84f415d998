import type { Region } from '#libs/contracts';
import type { ViewType } from './views.ts';
import type { Primitive } from './writer.ts';

/** Where the bytes of one future ArrayBuffer lie. */
export interface StoredBody {
  readonly region: Region;
  readonly offset: number;
  readonly byteLength: number;
  /** Counts from 1 the bodies that several views share. 0 for a body that is all of one view. */
  readonly number: number;
}

/**
 * Takes the parts of a value in order. Objects are numbered from 0 as they arrive: each atom, each view, and each
 * container whose tag `hasIdentity`.
 */
export interface Sink {
  /** Strings may be cut to this length. */
  readonly maxStringLength: number;
  /** Stops the parser early. */
  readonly isFull: boolean;
  primitive(value: Primitive): void;
  reference(number: number): void;
  /** A finished object without children: a Date, a RegExp, a boxed primitive or an array of holes. */
  atom(value: object): void;
  view(type: ViewType, body: StoredBody, byteOffset: number, byteLength: number): void;
  /**
   * Starts a container. The children of a Map are keys and values in turn. Those of Props are the object that has
   * them and then a value for each key. `name` is that of a class or an error type.
   */
  open(tag: number, childCount: number, keys: readonly string[], name: string): void;
  close(): void;
}

/** Memory for the holes is not set aside, whatever length damaged input claims. */
export function arrayOfHoles(length: number): unknown[] {
  const array: unknown[] = [];
  array[length - 1] = undefined;
  Reflect.deleteProperty(array, length - 1);
  array.length = length;
  return array;
}

export function regExpOf(source: string, flags: string, lastIndex: number): RegExp {
  return Object.assign(new RegExp(source, flags), { lastIndex });
}
