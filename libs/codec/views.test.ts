import { constants } from 'node:buffer';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isTypedArray, regionOf, ValueError } from './index.ts';
import { codec, hexOf, routesOf } from './values.fixture.ts';

const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

function written(value, fill = 0xff) {
  const byteLength = codec.prepare(value, 'message');
  const region = regionOf(new SharedArrayBuffer(byteLength + 16));
  region.bytes.fill(fill);
  codec.write(region, 8);
  return [region, 8, byteLength] as const;
}

const anyViews = fc
  .array(fc.tuple(fc.constantFrom(Uint8Array, Int16Array, Float64Array, DataView, Buffer), fc.nat(7), fc.nat(8)), {
    maxLength: 6,
  })
  .map((specs) => {
    const { buffer } = Uint8Array.from({ length: 128 }, (_, i) => i);
    return specs.map(([type, start, length]) =>
      type === Buffer
        ? Buffer.from(buffer, start, length)
        : new type(buffer, start * (type.BYTES_PER_ELEMENT ?? 1), length),
    );
  });

describe.each(routesOf(codec))('through %s', (_name, trip) => {
  test('a write through one view shows in the same places of the others', () => {
    fc.assert(
      fc.property(anyViews, (views) => {
        const copies = trip(views);
        expect(hexOf(copies)).toBe(hexOf(views));
        for (const index of views.keys()) {
          for (const side of [views, copies]) bytesOf(side[index]).fill(index + 1);
          expect(copies.map(bytesOf)).toEqual(views.map(bytesOf));
        }
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  test('distant views share a buffer without what lies between them', () => {
    const grid = new Float64Array(1000);
    const [top, bottom] = trip([grid.subarray(0, 2), grid.subarray(998)]);
    expect(top.buffer).toBe(bottom.buffer);
    expect(top.buffer.byteLength).toBe(32);
    expect(trip(grid.subarray(5, 6)).buffer.byteLength).toBe(8);
  });

  test('a buffer that is itself in the value is kept whole', () => {
    const buffer = new ArrayBuffer(64);
    const [view, whole] = trip([new Int32Array(buffer, 8, 2), buffer]);
    expect(view.buffer).toBe(whole);
    expect([view.byteOffset, whole.byteLength]).toEqual([8, 64]);
  });
});

test("Node's pool leaves no trace", () => {
  const [first, , second] = ['12345678', 'secret', 'b'].map((text) => Buffer.from(text));
  const neighbours = [first, Buffer.from('x'), second];
  expect(new Set(neighbours.map(({ buffer }) => buffer)).size).toBeLessThan(3);
  expect(hexOf(neighbours)).toBe(hexOf(neighbours.map((bytes) => Buffer.alloc(bytes.length, bytes))));
});

test('write sets every byte of its range and no other', () => {
  fc.assert(
    fc.property(anyViews, (views) => {
      for (const value of [views, ...views]) {
        const [region, offset, byteLength] = written(value);
        const margin = 'ff'.repeat(offset);
        expect(region.bytes.toString('hex')).toBe(margin + hexOf(value) + margin);
        expect(byteLength).toBe(region.bytes.length - 16);
      }
    }),
    { seed: 3 },
  );
});

test('large bodies keep their offsets while the rest changes', () => {
  const grid = new Float64Array(1000).fill(0.1);
  for (const size of [1, 500]) {
    const bytes = codec.encode({ log: 'x'.repeat(size), small: new Uint8Array(size), grid }, 'state');
    expect(bytes.subarray(8, 8008)).toEqual(bytesOf(grid));
  }
});

test('a result does not alias the region, nor depend on its alignment', () => {
  const value = { grid: new Float64Array(1000).fill(2), one: new Float64Array([3]) };
  const shifted = Buffer.concat([Buffer.alloc(3), codec.encode(value, 'state')]);
  const copy = codec.decodeBytes(shifted.subarray(3));
  shifted.fill(0);
  expect(copy).toEqual(value);
});

test.runIf(constants.MAX_LENGTH > 2 ** 31)('offsets past 2 GiB work', () => {
  const region = regionOf(new ArrayBuffer(2 ** 31 + 2 ** 16));
  const offset = 2 ** 31 + 8;
  const parts = [
    1.5,
    'unseen',
    '€'.repeat(99),
    new Int16Array(3).fill(1),
    new Float64Array(99).fill(1),
    Buffer.alloc(999, 1),
  ];
  for (const value of [parts, ...parts]) {
    const byteLength = codec.prepare(value, 'state');
    codec.write(region, offset);
    expect(codec.decode(region, offset, byteLength)).toEqual(value);
  }
});

test('decodeInto fills the start of its target', () => {
  for (const type of [Float64Array, Uint8Array, Int32Array]) {
    for (const length of [0, 1, 200]) {
      const whole = new type(length + 2).fill(9);
      expect(codec.decodeInto(whole.subarray(1), ...written(new type(length).fill(4)))).toBe(length);
      expect([...whole]).toEqual([9, ...Array(length).fill(4), 9]);
    }
  }
  expect(codec.decodeInto(Buffer.alloc(2), ...written(new Uint8Array(2)))).toBe(2);
  expect(codec.decodeInto(new Uint8Array(2), ...written(Buffer.alloc(2)))).toBe(2);
});

test.each([
  [new Float64Array(3), /Float64Array\(3\).*Float64Array\(2\)/],
  [new Float32Array(2), /Float32Array\(2\).*Float64Array\(2\)/],
  [new DataView(new ArrayBuffer(8)), /DataView\(8\)/],
  [{ a: 1 }, /\{a: 1\}/],
])('decodeInto names both sides of a misfit %#', (value, message) => {
  const receive = () => codec.decodeInto(new Float64Array(2), ...written(value));
  expect(receive).toThrow(ValueError);
  expect(receive).toThrow(message);
});

test('isTypedArray', () => {
  expect([Buffer.alloc(1), new DataView(new ArrayBuffer(1)), []].map(isTypedArray)).toEqual([true, false, false]);
});
