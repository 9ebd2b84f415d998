import type { Stillness } from '#libs/contracts';
import type { Act } from './types.ts';

function balance({ framesSent, framesArrived }: Stillness): number {
  return framesSent - framesArrived;
}

function isSame(a: Stillness, b: Stillness): boolean {
  return a.activity === b.activity && a.framesSent === b.framesSent && a.framesArrived === b.framesArrived;
}

/**
 * Finds the moment when no rank can move and nothing is in flight: quiescence, deadlock and the job's end alike.
 * Ranks report at different times, so balanced counters prove nothing until a second round finds them unchanged.
 * A rank answers a round when it is next still.
 */
export class RollCall {
  private readonly latest = new Map<number, Stillness>();
  private framesInFlight = 0;
  private lastRound = 0;
  private round: { answers: number; unchanged: boolean } | undefined;

  constructor(
    private readonly size: number,
    private readonly act: Act,
  ) {}

  /** Gives every rank's stillness once it is confirmed. */
  onReport(rank: number, report: Stillness, round: number | null): Stillness[] | undefined {
    const previous = this.latest.get(rank);
    this.framesInFlight += balance(report) - (previous ? balance(previous) : 0);
    this.latest.set(rank, report);

    if (this.round) {
      this.round.unchanged &&= isSame(previous!, report);
      if (round !== this.lastRound || ++this.round.answers < this.size) return undefined;
      const confirmed = this.round.unchanged;
      this.round = undefined;
      if (confirmed) return Array.from({ length: this.size }, (_, each) => this.latest.get(each)!);
    }
    if (this.latest.size === this.size && this.framesInFlight === 0) this.call();
    return undefined;
  }

  private call(): void {
    this.round = { answers: 0, unchanged: true };
    const command = { type: 'rollCall', round: ++this.lastRound } as const;
    for (let rank = 0; rank < this.size; rank++) this.act({ type: 'command', rank, command });
  }
}
