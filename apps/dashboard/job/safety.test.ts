import { expect, test } from 'vitest';
import { safetyOf } from './safety.ts';

const running = {
  status: 'running',
  protocol: 'waves',
  waveIntervalMs: 30_000,
  head: { wave: 7, ageMs: 5000 },
  atRisk: { steps: 10, ms: 5000 },
};

test.each([
  ['Safe', 'good', {}],
  // A job that was suspended for a week has an old wave, and has put nothing at risk since.
  ['Safe', 'good', { head: { wave: 7, ageMs: 7 * 86_400_000 } }],
  ['Wave overdue', 'bad', { atRisk: { steps: 10, ms: 100_001 } }],
  ['Wave overdue', 'bad', { head: null, atRisk: { steps: 10, ms: 100_001 } }],
  ['No wave yet', 'accent', { head: null }],
  ['No scheduled waves', 'warn', { waveIntervalMs: null }],
  ['Unprotected', 'warn', { protocol: 'none', head: null, waveIntervalMs: null }],
  ['Recovering', 'warn', { status: 'recovering' }],
  ['Stopped, saved', 'idle', { status: 'suspended', atRisk: null }],
  ['Stopped, nothing saved', 'bad', { status: 'failed', atRisk: null, head: null }],
])('a job is called "%s" (%s) with %j', (verdict, tone, change) => {
  expect(safetyOf({ ...running, ...change })).toMatchObject({ verdict, tone });
});
