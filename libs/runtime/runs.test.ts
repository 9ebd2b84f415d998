import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appendToRuns, RunReader } from './runs.ts';

test('runs give back what was appended', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -1, max: 3 })), fc.constantFrom(0, 1), (values, stride) => {
      const runs = [];
      for (const value of values) appendToRuns(runs, value, stride);
      const reader = new RunReader(runs, stride);
      expect([...values, 'past the end'].map(() => reader.take())).toEqual([...values, undefined]);
    }),
    { seed: 1 },
  );
});

test('calls that complete in order take one run, however many they are', () => {
  const runs = [];
  for (let operation = 0; operation < 1000; operation++) appendToRuns(runs, operation, 1);
  expect(runs).toEqual([0, 1000]);
});
