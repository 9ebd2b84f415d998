import { expect, test } from 'vitest';
import { chooseExpired } from './retention.ts';

/** Oldest first: `branch` and then `e` for exact, `p` for pinned, `x` for off the current line. */
function expired(keep: number, ...waves: string[]) {
  const kept = waves.map((marks, index) => ({
    wave: index + 1,
    branch: Number.parseInt(marks),
    exact: marks.includes('e'),
    pinned: marks.includes('p'),
    inLine: !marks.includes('x'),
  }));
  return chooseExpired(kept.toReversed(), keep).toReversed();
}

test('the last waves stay', () => {
  expect(expired(2, '1e', '1e', '1e', '1e')).toEqual([1, 2]);
});

test('the newest exact wave and pinned waves stay, however old', () => {
  expect(expired(1, '1p', '1e', '1e', '1', '1')).toEqual([2, 4]);
});

test('a branch that was left keeps its tip, which does not count towards the current one', () => {
  expect(expired(2, '1', '1', '1x', '1ex', '2')).toEqual([1, 3]);
});

test('the base of a branch with no wave of its own stays', () => {
  expect(expired(1, '1', '1', '1x', '1x')).toEqual([1, 3]);
});
