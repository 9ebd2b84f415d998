import type { Job } from '#libs/client';
import { span } from '../ui/format.ts';
import type { Tone } from '../ui/tone.ts';

/** A wave is overdue when this many intervals and this much more have gone unsaved. */
const MISSED_INTERVALS = 3;
const GRACE_MS = 10_000;

interface Safety {
  tone: Tone;
  verdict: string;
  reason: string;
}

function stoppedSafety({ status, head }: Job): Safety {
  if (status === 'succeeded') return { tone: 'good', verdict: 'Finished', reason: 'Its result and output are stored.' };
  const tone = status === 'failed' ? 'bad' : 'idle';
  if (!head) return { tone, verdict: 'Stopped, nothing saved', reason: 'It has no wave to go on from.' };
  return { tone, verdict: 'Stopped, saved', reason: `It can go on from wave ${head.wave}.` };
}

/** Puts the control plane's figures into words. */
export function safetyOf(job: Job): Safety {
  const { atRisk, head, waveIntervalMs } = job;
  if (!atRisk) return stoppedSafety(job);
  if (job.protocol === 'none') return { tone: 'warn', verdict: 'Unprotected', reason: 'This job takes no waves.' };
  if (job.status === 'recovering') {
    const reason = `It is going back to ${head ? `wave ${head.wave}` : 'the beginning'} after a failure.`;
    return { tone: 'warn', verdict: 'Recovering', reason };
  }
  const saved = head ? `Wave ${head.wave} was committed ${span(head.ageMs)} ago.` : 'No wave has been committed.';
  if (waveIntervalMs === null) return { tone: 'warn', verdict: 'No scheduled waves', reason: saved };
  if (atRisk.ms > MISSED_INTERVALS * waveIntervalMs + GRACE_MS) {
    return { tone: 'bad', verdict: 'Wave overdue', reason: saved };
  }
  return head
    ? { tone: 'good', verdict: 'Safe', reason: saved }
    : { tone: 'accent', verdict: 'No wave yet', reason: saved };
}
