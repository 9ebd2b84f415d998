import type { Job, Pulse, Rank } from '#libs/contracts';
import { Seat } from './seat.ts';
import { findStragglers } from './stragglers.ts';
import { toGrid } from './traffic.ts';

export const NO_PULSE: Pulse = { step: null, stepAtMs: null, progress: null, gauges: {}, workedMs: 0 };

export type Motion = Pick<Job, 'stepsPerSecond' | 'remainingMs' | 'stragglers'>;

export const NO_MOTION: Motion = { stepsPerSecond: null, remainingMs: null, stragglers: [] };

function sum(values: readonly number[]): number {
  return values.reduce((total, value): number => total + value, 0);
}

/** A job's ranks, taken together. Unlike an attempt, it outlives a failure. */
export class RankBoard {
  readonly seats: readonly Seat[];
  private stragglers: number[] = [];

  constructor(size: number) {
    this.seats = Array.from({ length: size }, (): Seat => new Seat());
  }

  get placedCount(): number {
    return this.seats.filter(({ pid }): boolean => pid !== null).length;
  }

  /** Undefined until a rank has been heard. */
  get pulse(): Omit<Pulse, 'workedMs'> | undefined {
    const { ahead } = this;
    if (!ahead) return undefined;
    const fractions = this.seats.flatMap(({ heartbeat }) => heartbeat?.progress ?? []);
    const gauges = new Map<string, number>();
    for (const { heartbeat } of this.seats) {
      for (const [name, value] of heartbeat?.gauges ?? []) if (!gauges.has(name)) gauges.set(name, value);
    }
    const progress = fractions.length === 0 ? null : sum(fractions) / fractions.length;
    return { step: ahead.heartbeat!.step, stepAtMs: ahead.heardAtMs, progress, gauges: Object.fromEntries(gauges) };
  }

  get motion(): Motion {
    const unfinished = this.seats.filter(({ heartbeat }): boolean => (heartbeat?.progress ?? 1) < 1);
    const left = sum(unfinished.map(({ heartbeat }): number => 1 - heartbeat!.progress!));
    const perSecond = sum(unfinished.map(({ pace }): number => pace.progressPerSecond ?? 0));
    return {
      stepsPerSecond: this.ahead?.pace.stepsPerSecond ?? null,
      remainingMs: perSecond > 0 ? Math.round((1000 * left) / perSecond) : null,
      stragglers: this.stragglers,
    };
  }

  get traffic(): Float64Array {
    return toGrid(this.seats.map(({ sentTo }) => sentTo));
  }

  private get ahead(): Seat | undefined {
    let ahead: Seat | undefined;
    for (const seat of this.seats)
      if (seat.heartbeat && seat.heartbeat.step > (ahead?.heartbeat!.step ?? -1)) ahead = seat;
    return ahead;
  }

  beginAttempt(): void {
    this.stragglers = [];
    for (const seat of this.seats) seat.beginAttempt();
  }

  /** Decided at one place and time, so that the pages and the metrics name the same ranks. */
  judgeStragglers(nowMs: number): void {
    this.stragglers = findStragglers(this.seats.map((seat, rank) => ({ rank, ...seat.describe(true, nowMs) })));
  }

  describe(restores: number, statusOf: (rank: number) => Rank['status'], nowMs: number): Rank[] {
    const stragglers = new Set(this.stragglers);
    return this.seats.map((seat, rank): Rank => {
      const status = statusOf(rank);
      const live = status !== 'stopped';
      return { rank, status, restores, ...seat.describe(live, nowMs), straggler: live && stragglers.has(rank) };
    });
  }
}
