import type { WarnStage, WarnState, WaveDetail } from '#libs/contracts';

const REASON_BY_STAGE: readonly [WarnStage, string][] = [
  ['unwarned', 'They have not answered the warning.'],
  ['warned', 'They are agreeing on a step.'],
  ['saving', 'They have not reached their safe point.'],
  ['logging', 'They are closing their message logs.'],
  ['storing', 'They are writing their state.'],
];

/** Whom an open wave waits for: those in the earliest stage, or those whose markers hold them there. */
export function whoIsAwaited(states: readonly WarnState[]): NonNullable<WaveDetail['waitingFor']> {
  if (states.length === 0) return { ranks: [], reason: 'It opens once the last wave is done and every rank runs.' };
  for (const [stage, reason] of REASON_BY_STAGE) {
    const behind = states.filter((state): boolean => state.stage === stage);
    if (behind.length === 0) continue;
    const senders = [...new Set(behind.flatMap(({ markersAwaited }): number[] => markersAwaited))];
    if (senders.length === 0) return { ranks: behind.map(({ rank }): number => rank), reason };
    return { ranks: senders.toSorted((a, b): number => a - b), reason: 'Their markers have not arrived.' };
  }
  return { ranks: [], reason: 'It is being committed.' };
}
