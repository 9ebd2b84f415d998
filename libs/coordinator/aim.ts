export interface Position {
  /** Steps completed when the rank was warned. It completes at most one more before it hears the aim. */
  readonly step: number;
  readonly stepping: boolean;
}

export interface Aim {
  /** Zero lets every rank save at its next safe point. */
  readonly step: number;
  /** The laggards are so far behind that they may not be in lockstep after all. */
  readonly distant: boolean;
}

/** Ranks at different rates drift apart in proportion to their steps; ranks in lockstep do not. */
const LOCKSTEP_DRIFT = 1 / 8;

/** Rule 2: the step just ahead of every rank, when they step together. */
export function chooseAim(positions: readonly Position[]): Aim {
  const steps = positions.filter((position) => position.stepping).map((position) => position.step);
  if (steps.length === 0) return { step: 0, distant: false };
  const leader = Math.max(...steps);
  const spread = leader - Math.min(...steps);
  // In a chain of neighbours, each rank may be one step ahead of the next.
  if (spread <= positions.length) return { step: leader + 1, distant: false };
  if (spread <= leader * LOCKSTEP_DRIFT) return { step: leader + 1, distant: true };
  return { step: 0, distant: false };
}
