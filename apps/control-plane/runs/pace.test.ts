import { expect, test } from 'vitest';
import { Pace } from './pace.ts';

/** Each reading is a time in seconds and a step out of 100. */
function paceAfter(...readings: [number, number][]) {
  const pace = new Pace();
  for (const [seconds, step] of readings) pace.note({ step, atMs: seconds * 1000, progress: step / 100 });
  return pace;
}

test('one reading gives no estimate', () => {
  expect(paceAfter([0, 5])).toMatchObject({ stepsPerSecond: null, progressPerSecond: null });
});

test('steps that take longer than the window are still measured', () => {
  expect(paceAfter([0, 1], [25, 1], [50, 2], [75, 2])).toMatchObject({
    stepsPerSecond: 0.02,
    progressPerSecond: 0.0002,
  });
});

test('the rate of a rank that is stuck falls', () => {
  expect(paceAfter([0, 0], [1, 50], [21, 50]).stepsPerSecond).toBe(0.05);
});
