import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cartesian } from './index.ts';

test.each([
  [12, 2, [4, 3]],
  [7, 2, [7, 1]],
  [72, 2, [9, 8]],
  [64, 3, [4, 4, 4]],
  [12, [0, 2, 0], [3, 2, 2]],
  [1, 3, [1, 1, 1]],
])('%i ranks in dimensions %j make a grid of %j', (size, dimensions, expected) => {
  expect(cartesian({ rank: 0, size }, { dimensions }).dimensions).toEqual(expected);
});

test('edges lead to nobody, unless they wrap', () => {
  const grid = cartesian({ rank: 2, size: 6 }, { dimensions: [2, 3], periodic: [false, true] });
  expect(grid).toMatchObject({
    coordinates: [0, 2],
    neighbours: [
      [null, 5],
      [1, 0],
    ],
  });
});

test("a rank's destination has that rank as its source", () => {
  const numbers = [
    fc.integer({ min: 1, max: 60 }),
    fc.nat(),
    fc.integer({ min: 1, max: 3 }),
    fc.integer({ min: -7, max: 7 }),
  ];
  fc.assert(
    fc.property(...numbers, fc.boolean(), (size, pick, dimensions, distance, periodic) => {
      const gridOf = (rank) => cartesian({ rank, size }, { dimensions, periodic });
      const rank = pick % size;
      expect(gridOf(rank).rankAt(gridOf(0).coordinatesOf(rank))).toBe(rank);
      const { destination } = gridOf(rank).shift(pick % dimensions, distance);
      if (destination === null) expect(periodic).toBe(false);
      else expect(gridOf(destination).shift(pick % dimensions, distance).source).toBe(rank);
    }),
    { seed: 1 },
  );
});

test.each([[[5, 0]], [[2, 2]], [0], [[-1]], [1.5]])('6 ranks do not fill dimensions %j', (dimensions) => {
  expect(() => cartesian({ rank: 0, size: 6 }, { dimensions })).toThrow('6 ranks do not fill a grid');
});
