import { VIEW_TYPES } from './views.ts';

const SPELLINGS = new Set(
  [
    ...'undefined number bigint object shared ref class saved props holes boxed view'.split(' '),
    ...'Map Set Date RegExp Error Float16Array'.split(' '),
    ...VIEW_TYPES.map(({ name }) => name),
  ].map((name) => `$${name}`),
);

/** Every spelling is an object with one reserved key. A plain object with these keys has to be escaped. */
export function isSpelling(keys: readonly string[]): boolean {
  return keys.length === 1 && SPELLINGS.has(keys[0]);
}

export function isJsonNumber(value: number): boolean {
  return Number.isFinite(value) && !Object.is(value, -0);
}

/** As `String`, which `Number` undoes, but keeping the sign of zero. */
export function numberText(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}
