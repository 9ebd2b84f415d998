import { expect, test } from 'vitest';
import { layOut } from './timeline-layout.ts';

const expired = (attempt, ...numbers) => numbers.map((wave) => ({ wave, attempt, status: 'expired' }));

test('long runs of expired waves fold, but never over a wave that an attempt began at', () => {
  const attempts = [
    { attempt: 1, branch: 1, fromWave: null, endedAtMs: 1 },
    { attempt: 2, branch: 1, fromWave: 7, endedAtMs: 2 },
    { attempt: 3, branch: 2, fromWave: 5, endedAtMs: null },
  ];
  const waves = [...expired(1, 1, 2, 3, 4, 5, 6, 7), { wave: 8, attempt: 3, status: 'running' }];
  const { marks, restores, branches } = layOut(attempts, waves);

  expect(marks.map(({ key }) => key).join()).toBe(
    'start 1,fold 1,wave 5,wave 6,wave 7,end 1,start 2,end 2,start 3,wave 8',
  );
  expect(marks[1]).toMatchObject({ first: 1, last: 4 });
  expect(branches).toEqual([1, 2]);
  expect(restores.map(([from, to]) => [from.key, to.key, to.lane])).toEqual([
    ['wave 7', 'start 2', 0],
    ['wave 5', 'start 3', 1],
  ]);
});
