import { Chance, Purpose } from '../chance.ts';

export interface PlannedMessage {
  readonly id: number;
  readonly from: number;
  readonly to: number;
  readonly tag: number | string;
  readonly paddingBytes: number;
}

export const COLLECTIVES = ['allreduce', 'bcast', 'overlapping', 'phase', 'stream', 'split'] as const;

/** Each rank sends, then receives, then joins the collective. So no round can deadlock, whatever the order within it. */
export interface Round {
  readonly messages: readonly PlannedMessage[];
  /** Each rank sends its right-hand neighbour a handler message, and idles until it has its own. */
  readonly relay: boolean;
  readonly collective: (typeof COLLECTIVES)[number] | undefined;
}

/**
 * `lockstep`: a step is a round, and the program is not even deterministic. `uneven`: ranks end steps anywhere, and
 * use handlers. `repeatable`: uneven steps, but every run gives the same output.
 */
export type Style = 'lockstep' | 'uneven' | 'repeatable';

export interface Plan {
  readonly size: number;
  readonly style: Style;
  readonly rounds: readonly Round[];
  /** How likely a step is to end after each of its actions. */
  readonly stepEndRate: number;
  /** How likely an action is to send a rumour, which handlers pass on to wherever their state points. */
  readonly rumourRate: number;
}

/** Several of these on one channel exceed its credit. */
const LARGE_BYTES = 700_000;

export function makePlan(seed: number): Plan {
  const chance = new Chance(seed, Purpose.plan);
  const size = chance.pick([1, 2, 2, 3, 3, 3, 4, 4, 5, 7]);
  const style = chance.pick<Style>(['lockstep', 'repeatable', 'uneven', 'uneven', 'uneven', 'uneven']);
  const tags = chance.pick([[0], [0, 1, 2], [0, 'left', 'right']]);
  const collectiveRate = chance.pick([0, 0.1, 0.5]);
  const floodRound = chance.happens(0.04) ? chance.integer(0, 5) : -1;
  let id = 0;
  const anyRank = (): number => chance.integer(0, size - 1);

  const rounds = Array.from({ length: chance.integer(6, 20) }, (_, index): Round => {
    // In lockstep no receive may take a later round's message, so each round has a tag of its own.
    const tag = (): number | string => (style === 'lockstep' ? index : chance.pick<number | string>(tags));
    const plan = (from: number, to: number, paddingBytes = 0): PlannedMessage => ({
      id: id++,
      from,
      to,
      tag: tag(),
      paddingBytes,
    });
    const messages = Array.from({ length: chance.integer(0, 3 * size) }, () => plan(anyRank(), anyRank()));
    // A ring keeps the ranks within a few steps of each other.
    if (style === 'lockstep') for (let rank = 0; rank < size; rank++) messages.push(plan(rank, (rank + 1) % size));
    if (index === floodRound) for (let count = 0; count < 4; count++) messages.push(plan(0, size - 1, LARGE_BYTES));
    const collective = chance.happens(collectiveRate) ? chance.pick(COLLECTIVES) : undefined;
    return { messages, relay: style === 'uneven' && chance.happens(0.15), collective };
  });
  const stepEndRate = style === 'lockstep' ? 0 : chance.pick([0.1, 0.4, 0.9]);
  return { size, style, rounds, stepEndRate, rumourRate: style === 'uneven' ? chance.pick([0, 0.1, 0.4]) : 0 };
}
