import { inspect, type InspectOptions } from 'node:util';
import { Refusal } from './errors.ts';

export const NO_KEYS: readonly string[] = [];

const SHORT_LIST_LENGTH = 16;
/** From here on, listing an array's keys costs more than asking `inspect`. */
const LONG_ARRAY_LENGTH = 64;
const WITHOUT_ELEMENTS: InspectOptions = { maxArrayLength: 0, depth: 0, customInspect: false, breakLength: Infinity };

export function refuseSymbolKeys(object: object): void {
  const symbols = Object.getOwnPropertySymbols(object);
  if (symbols.length > 0) throw new Refusal('a property with a symbol key', 'Use a string key.', symbols[0]);
}

/** The values of ordinary properties, read without running a getter. */
export function valuesOf(object: object, keys: readonly string[]): unknown[] {
  const values = listOf(keys.length);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    const property = Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
    if (property.writable === undefined) throw new Refusal('a getter or setter', 'Store its value instead.', key);
    if (!property.enumerable) throw new Refusal('a non-enumerable property', 'Make it enumerable.', key);
    values[i] = property.value;
  }
  return values;
}

/** An array that is about to be filled. Grown from `[]`, a short one would take room for 17 items. */
export function listOf(length: number): unknown[] {
  // oxlint-disable-next-line unicorn/no-new-array
  return length <= SHORT_LIST_LENGTH ? new Array<unknown>(length) : [];
}

/** What a built-in with `elementCount` elements has besides them. Integer keys always come first. */
export function extraKeysOf(object: object, elementCount: number): readonly string[] {
  return Object.keys(object).slice(elementCount);
}

/** The keys that an array has besides its elements, or `undefined` when it has holes. */
export function extraKeysOfArray(array: readonly unknown[]): readonly string[] | undefined {
  const { length } = array;
  // `inspect` is the one public way to see an array's other keys without making a string of every index.
  const isPlainly = length >= LONG_ARRAY_LENGTH && inspect(array, WITHOUT_ELEMENTS).endsWith(' more items ]');
  if (isPlainly && isFull(array)) return NO_KEYS;
  const keys = Object.keys(array);
  if (length > 0 && keys[length - 1] !== String(length - 1)) return undefined;
  return keys.length === length ? NO_KEYS : keys.slice(length);
}

function isFull(array: readonly unknown[]): boolean {
  if (!array.includes(undefined)) return true;
  for (let i = 0; i < array.length; i++) if (!(i in array)) return false;
  return true;
}

/** `stack`, `message`, `cause` and the like, without the methods that Node hides on its own errors. */
export function hiddenEntriesOf(error: object): { keys: string[]; values: unknown[] } {
  const fields = error as Record<string, unknown>;
  const keys = Object.getOwnPropertyNames(error).filter(
    (key) =>
      !Object.prototype.propertyIsEnumerable.call(error, key) && (key === 'cause' || typeof fields[key] !== 'function'),
  );
  return { keys, values: keys.map((key) => fields[key]) };
}
