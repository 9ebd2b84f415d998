import { expect, test } from 'vitest';
import { judgeSafety } from './standing.ts';

const head = { wave: 3, step: 1, committedAtMs: 1, durationMs: 1000, workedMs: 1 };
const healthy = {
  status: 'running',
  protocol: 'waves',
  atRisk: { steps: 1, ms: 100_000 },
  waveIntervalMs: 30_000,
  head,
  abandonedInARow: 1,
} as const;

test.each([
  [{}, 'safe'],
  [{ atRisk: { steps: 1, ms: 104_000 } }, 'overdue'],
  [{ abandonedInARow: 2 }, 'failing'],
  [{ head: null }, 'noWave'],
  [{ waveIntervalMs: null }, 'unprotected'],
  [{ status: 'suspended', atRisk: null, waveIntervalMs: null }, 'safe'],
  [{ status: 'succeeded', protocol: 'none' }, 'finished'],
] as const)('a job with %j is %s', (change, verdict) => {
  expect(judgeSafety({ ...healthy, ...change }).verdict).toBe(verdict);
});
