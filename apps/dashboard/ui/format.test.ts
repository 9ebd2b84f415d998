import { expect, test } from 'vitest';
import { bytes, duration, measure, percent, rankList } from './format.ts';

test('figures change their unit without a gap or a jump', () => {
  expect([0.123, 9.999, 999.4, 999.6, 59_940, 59_960, 3_600_000, 90_000_000].map(duration)).toEqual([
    '0.12 ms',
    '10 ms',
    '999 ms',
    '1.0 s',
    '59.9 s',
    '1 min 0 s',
    '1 h 0 min',
    '1 d 1 h',
  ]);
  expect([0, 1023, 1024, 2 ** 50].map(bytes)).toEqual(['0 B', '1,023 B', '1 KiB', '1,024 TiB']);
  expect([0, -0.0004, 12.345, 12_345, 2e12].map(measure)).toEqual(['0', '-4.00e-4', '12.3', '12,345', '2.00e+12']);
});

test('only a finished job is at 100%', () => {
  expect([0.99999, 1].map(percent)).toEqual(['99.9%', '100%']);
});

test('a long list of ranks is cut short', () => {
  expect([[3], [1, 2], [0, 1, 2, 3, 4, 5]].map(rankList)).toEqual([
    'rank 3',
    'ranks 1 and 2',
    'ranks 0, 1, 2, 3 and 2 more',
  ]);
});
