import type { Rank } from '#libs/contracts';

/** A rank that waits for more of its time than this is held up by someone else. */
const MOST_WAITING_SHARE = 0.25;
const BUSIER_FACTOR = 1.5;
const SLOWER_FACTOR = 2;
/** A rank that has missed this many heartbeats is frozen, whatever it last said. */
const FROZEN_AFTER_MS = 3000;

export type Conduct = Pick<Rank, 'rank' | 'waitingShare' | 'stepsPerSecond' | 'silentMs'>;

/** The lower of the middle two, so that one rank of two can stand out. */
function median(values: number[]): number {
  return values.toSorted((a, b): number => a - b)[(values.length - 1) >> 1];
}

/**
 * The ranks that hold the others up. In lockstep all ranks step at one rate, and the straggler is the one that computes
 * while the typical rank waits. Where nobody waits, it is one that steps far more slowly than the typical rank.
 */
export function findStragglers(ranks: readonly Conduct[]): number[] {
  const measured = ranks.filter(({ waitingShare }): boolean => waitingShare !== null);
  if (measured.length < 2) return [];
  const typicalBusyShare = median(measured.map(({ waitingShare }): number => 1 - waitingShare!));
  const rates = measured.flatMap(({ stepsPerSecond }): number[] => (stepsPerSecond ? [stepsPerSecond] : []));
  const typicalRate = -median(rates.map((rate): number => -rate));
  const straggles = ({ waitingShare, stepsPerSecond, silentMs }: Conduct): boolean => {
    if (silentMs! > FROZEN_AFTER_MS) return true;
    if (waitingShare! > MOST_WAITING_SHARE) return false;
    if (1 - waitingShare! >= BUSIER_FACTOR * typicalBusyShare) return true;
    return Boolean(stepsPerSecond) && SLOWER_FACTOR * stepsPerSecond! <= typicalRate;
  };
  const stragglers = measured.filter(straggles).map(({ rank }): number => rank);
  return stragglers.length === measured.length ? [] : stragglers;
}
