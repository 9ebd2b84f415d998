import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { preview, regionOf } from './index.ts';
import { anyValue, codec, hexOf, routesOf } from './values.fixture.ts';

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

describe.each(routesOf(codec))('through %s', (_name, trip) => {
  test('random values come back equal, and encode to the same bytes again', () => {
    fc.assert(
      fc.property(anyValue, (value) => {
        const copy = trip(value);
        const text = codec.toJson(value, 'state');
        // Node holds two invalid dates unequal, and JSON has one spelling for all NaNs of a float array.
        if (!text.includes('{"$Date":null}') && !/[[,]"NaN"/.test(text)) {
          expect(isDeepStrictEqual(copy, value)).toBe(true);
          expect(hexOf(copy)).toBe(hexOf(value));
        }
        expect(codec.toJson(copy, 'state')).toBe(text);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test.each([
    [[undefined, null, NaN, -0, -Infinity, 127, 128, 2 ** 31, -(2 ** 31), 2 ** 53, 5e-324, 0n, -(7n ** 99n)]],
    [['', '\ud800', 'a\udc00b', 'ÿ'.repeat(49), `${'a'.repeat(47)}€`, '😀'.repeat(5000), '\0']],
    [[Object('ab'), Object(false), Object(-0), Object(1n), new Date(-8.64e15), /[/]\n/dgiu]],
    [[new DataView(new ArrayBuffer(3)), new ArrayBuffer(0), Buffer.from('abc'), new BigInt64Array([-1n])]],
    [[new Float32Array([0.1, -0, Infinity]), new Uint8ClampedArray(100).fill(9), new Float64Array(300).fill(0.1)]],
    [[/(?<a>b)/.exec('abc'), Object.assign([1], { at: 2 }), Object.assign([], { 5: 1, length: 2 ** 32 - 1 })]],
    [[Object.assign(Array(99).fill(1), { note: '3 more items' }), Object.assign(Array(99), { 98: 1 }), Array(70)]],
    [[Object.assign(new Map([[1, 2]]), { note: 1 }), Object.assign(new Date(5), { zone: 'UTC' })]],
    [[{ $bigint: '1' }, { $object: { $ref: 1 } }, { $Map: 1, other: 2 }]],
  ])('edge case %#', (values) => {
    for (const value of values) expect(isDeepStrictEqual(trip(value), value)).toBe(true);
  });

  test('a pattern keeps its position, and an invalid date stays invalid', () => {
    expect(trip(Object.assign(/a/g, { lastIndex: 3 })).lastIndex).toBe(3);
    expect(trip(new Date(NaN)).getTime()).toBeNaN();
  });

  test('cycles and shared references keep their identity', () => {
    const date = new Date(1);
    const map = new Map();
    const list = Object.assign([date, date, map], { self: undefined });
    list.self = list;
    map.set(list, new Set([map]));
    const copy = trip({ padding: Array.from({ length: 40 }, () => ({})), list }).list;
    expect(copy[0]).toBe(copy[1]);
    expect(copy.self).toBe(copy);
    expect(copy[2].get(copy).has(copy[2])).toBe(true);
  });

  test('errors keep their type, stack, cause and own properties', () => {
    const error = Object.assign(new AggregateError([new TypeError('inner')], 'outer', { cause: 0n }), { code: 7 });
    const copy = trip(error);
    expect(copy).toBeInstanceOf(AggregateError);
    expect([copy.message, copy.stack, copy.cause]).toEqual(['outer', error.stack, 0n]);
    expect(Object.entries(copy)).toEqual([['code', 7]]);
    expect(copy.errors[0]).toBeInstanceOf(TypeError);
    expect(trip(thrownBy(() => readFileSync('/no/such/file'))).code).toBe('ENOENT');
    expect(trip(thrownBy(() => Buffer.alloc(-1))).code).toBe('ERR_OUT_OF_RANGE');
  });

  test('an own __proto__ key stays a key', () => {
    const copy = trip(JSON.parse('{"__proto__":{"polluted":1}}'));
    expect(Object.getPrototypeOf(copy)).toBe(Object.prototype);
    expect(Object.keys(copy)).toEqual(['__proto__']);
  });

  test('more shapes than get numbers', () => {
    const records = Array.from({ length: 3000 }, (_, i) => ({ [`key${i % 1500}`]: i, tail: 1 }));
    expect(trip(records)).toEqual(records);
  });
});

test('a list of a million links goes through bytes, JSON and preview', () => {
  let list = null;
  for (let i = 0; i < 1_000_000; i++) list = { next: list };
  const bytes = codec.encode(list, 'state');
  for (const copy of [codec.decodeBytes(bytes), codec.fromJson(codec.toJson([list, 1n], 'state'))[0]]) {
    let length = 0;
    for (let link = copy; link; link = link.next) length++;
    expect(length).toBe(1_000_000);
  }
  expect(preview(regionOf(bytes.buffer), 0, bytes.length)).toMatch(/^\{next: \{next: .*…$/);
}, 180_000);
