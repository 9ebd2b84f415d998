import type { Job } from '#libs/client';
import { percent } from '../ui/format.ts';

export function programName({ program }: Job): string {
  return program.slice(program.lastIndexOf('/') + 1);
}

export function describeSchedule({ protocol, every }: Job): string {
  if (protocol === 'none') return 'no waves';
  return { off: 'waves on request', auto: 'waves timed automatically' }[every] ?? `a wave every ${every}`;
}

export function progressOf({ status, progress }: Job): number | null {
  return status === 'succeeded' ? 1 : progress;
}

export function shareOfRun(lostMs: number, { workedMs, timeLost }: Job): string {
  const share = lostMs / (workedMs + timeLost.failuresMs || 1);
  return `${share > 0 && share < 0.001 ? 'Under 0.1%' : percent(share)} of the run`;
}
