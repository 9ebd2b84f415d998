import type { WarnStage, WarnState, WaveDetail } from '#libs/client';
import { rankList } from '../ui/format.ts';

/** In the order that a rank goes through them. */
export const STAGE_COLORS: Record<WarnStage, string> = {
  unwarned: 'var(--line-strong)',
  warned: 'var(--warn-mark)',
  saving: 'var(--accent-mark)',
  logging: 'var(--logging-mark)',
  storing: 'var(--storing-mark)',
  done: 'var(--good-mark)',
};

export const STAGES = Object.keys(STAGE_COLORS) as WarnStage[];

export interface Stretch {
  stage: WarnStage;
  fromMs: number;
  toMs: number;
}

/** The time that a rank spent in each stage. The stage that it is still in lasts until `endMs`. */
export function stretchesOf({ reachedMs }: WarnState, endMs: number): Stretch[] {
  const starts = { unwarned: 0, ...reachedMs };
  const reached = STAGES.filter((stage) => stage in starts);
  return reached.flatMap((stage, index) => {
    const fromMs = starts[stage]!;
    return stage === 'done' ? [] : [{ stage, fromMs, toMs: starts[reached[index + 1]] ?? Math.max(fromMs, endMs) }];
  });
}

/** The least advanced first, and among equals the last to get there. */
export function slowestFirst(a: WarnState, b: WarnState): number {
  const behind = STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage);
  return behind || (b.reachedMs[b.stage] ?? 0) - (a.reachedMs[a.stage] ?? 0);
}

/** How much of the way through the stages the ranks are, taken together. */
export function shareDone(ranks: WarnState[]): number {
  return ranks.reduce((sum, { stage }) => sum + STAGES.indexOf(stage) / (STAGES.length - 1) / ranks.length, 0);
}

export function describeWait({ ranks, reason }: NonNullable<WaveDetail['waitingFor']>): string {
  return ranks.length > 0 ? `Waiting for ${rankList(ranks)}. ${reason}` : reason;
}
