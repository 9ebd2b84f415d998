import type { Job, JobStatus } from '#libs/contracts';
import type { Head } from '#libs/database';

const FAILING_AFTER_WAVES = 2;
const OVERDUE_AFTER_INTERVALS = 3;
/** So that short intervals do not make a busy machine look like trouble. */
const OVERDUE_GRACE_MS = 10_000;

type Facts = Pick<Job, 'status' | 'protocol' | 'atRisk' | 'waveIntervalMs'> & {
  readonly head: Head | null;
  readonly abandonedInARow: number;
};

export function isLive(status: JobStatus): boolean {
  return status === 'starting' || status === 'running' || status === 'recovering';
}

export function allowedActions({ status, protocol }: Pick<Job, 'status' | 'protocol'>): Job['actions'] {
  if (isLive(status)) return protocol === 'none' ? ['suspend', 'cancel'] : ['wave', 'suspend', 'cancel'];
  return status === 'suspended' || status === 'failed' ? ['resume', 'cancel', 'delete'] : ['delete'];
}

/** How much work may be at risk before a wave counts as overdue. */
export function overdueAfterMs(waveIntervalMs: number, head: Head | null): number {
  return OVERDUE_AFTER_INTERVALS * (waveIntervalMs + (head?.durationMs ?? 0)) + OVERDUE_GRACE_MS;
}

export function judgeSafety({ status, protocol, atRisk, waveIntervalMs, head, abandonedInARow }: Facts): Job['safety'] {
  if (status === 'succeeded' || status === 'cancelled') return { verdict: 'finished', reason: 'No work is at risk.' };
  if (protocol === 'none') return { verdict: 'unprotected', reason: 'It takes no waves, so a failure starts it over.' };
  if (abandonedInARow >= FAILING_AFTER_WAVES) {
    return { verdict: 'failing', reason: `Its last ${abandonedInARow} waves were abandoned.` };
  }
  if (atRisk && waveIntervalMs === null) return { verdict: 'unprotected', reason: 'It takes waves only on request.' };
  if (atRisk && atRisk.ms > overdueAfterMs(waveIntervalMs!, head)) {
    return { verdict: 'overdue', reason: `No wave has committed in ${OVERDUE_AFTER_INTERVALS} intervals.` };
  }
  if (!head) return { verdict: 'noWave', reason: 'It has no wave to go back to, so it would start over.' };
  return { verdict: 'safe', reason: `It can go on from wave ${head.wave}.` };
}
