import type { Agenda } from './agenda.ts';
import type { Chance } from './chance.ts';

/** Typical delays. Their proportions decide which races a run can reach. */
export interface Timing {
  readonly frameMs: number;
  readonly controlMs: number;
  readonly storageMs: number;
  readonly turnMs: number;
}

/** What every part of one simulation shares. */
export interface World {
  readonly agenda: Agenda;
  readonly chance: Chance;
  readonly timing: Timing;
}

export function randomTiming(chance: Chance): Timing {
  return {
    frameMs: chance.pick([0.01, 0.1, 0.5]),
    controlMs: chance.pick([0.01, 0.1, 0.5]),
    storageMs: chance.pick([0.01, 0.3]),
    turnMs: chance.pick([0.02, 0.2]),
  };
}
