import { expect, test } from 'vitest';
import { Pace } from './pace.ts';

/** Each reading is a time in seconds and a step out of 100. */
function paceAfter(...readings: [number, number][]) {
  const pace = new Pace();
  for (const [seconds, step] of readings) {
    pace.note({ status: 'running', step, stepAtMs: seconds * 1000, progress: step / 100 });
  }
  return [pace.stepsPerSecond, pace.remainingMs && Math.round(pace.remainingMs)];
}

test('one reading gives no estimate', () => {
  expect(paceAfter([0, 5])).toEqual([undefined, undefined]);
});

test('steps that take longer than the window are still measured', () => {
  expect(paceAfter([0, 1], [25, 1], [50, 2], [75, 2])).toEqual([0.02, 4_900_000]);
});

test('a rollback does not make the rate negative', () => {
  expect(paceAfter([0, 40], [1, 50], [2, 10], [3, 20])).toEqual([10, 8000]);
});
