import type { Job } from '#libs/client';
import type { Tone } from '../ui/tone.ts';

interface Look {
  tone: Tone;
  verdict: string;
}

const LOOKS: Record<Job['safety']['verdict'], Look> = {
  safe: { tone: 'good', verdict: 'Safe' },
  noWave: { tone: 'warn', verdict: 'Nothing saved' },
  overdue: { tone: 'bad', verdict: 'Wave overdue' },
  failing: { tone: 'bad', verdict: 'Waves failing' },
  unprotected: { tone: 'warn', verdict: 'Unprotected' },
  finished: { tone: 'idle', verdict: 'Ended' },
};

export function safetyOf({ safety }: Job): Look {
  return LOOKS[safety.verdict];
}
