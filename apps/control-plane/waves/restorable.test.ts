import { expect, test } from 'vitest';
import type { Wave } from '#libs/contracts';
import { whyNotCommitted, whyNotReplayable } from './restorable.ts';

const wave = (fields: Partial<Wave>) => ({ wave: 3, ...fields }) as Wave;
const before = { bundle: 'a', args: '{}', platform: 'Node 20 on x64' };

test.each([
  [{ bundle: 'b' }, 'other code'],
  [{ args: '{"a":1}' }, 'other arguments'],
  [{ platform: 'Node 22 on x64' }, 'Node 22 on x64 (it was taken with Node 20 on x64)'],
])('%o needs an exact wave', (change, named) => {
  expect(whyNotReplayable(wave({ exact: false }), before, { ...before, ...change })).toContain(named);
  expect(whyNotReplayable(wave({ exact: true }), before, { ...before, ...change })).toBeUndefined();
});

test('a wave that is not exact restores the same computation', () => {
  expect(whyNotReplayable(wave({ exact: false }), before, before)).toBeUndefined();
});

test('a refusal gives the reason that the wave recorded', () => {
  expect(whyNotCommitted(wave({ status: 'abandoned', reason: 'disk full\nmore' }))).toBe(
    'Wave 3 was abandoned (disk full).',
  );
  expect(whyNotCommitted(wave({ status: 'committed' }))).toBeUndefined();
});
