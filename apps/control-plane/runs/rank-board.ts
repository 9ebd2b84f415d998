import type { Heartbeat, Pulse, Rank } from '#libs/contracts';

interface Seat {
  host: string | null;
  pid: number | null;
  heartbeat: Heartbeat | null;
  heardAtMs: number;
}

export const NO_PULSE: Pulse = { step: null, stepAtMs: null, progress: null, gauges: {} };

/** Where each rank is and what it last said. Unlike an attempt, it outlives a failure. */
export class RankBoard {
  private readonly seats: Seat[];

  constructor(size: number) {
    this.seats = Array.from({ length: size }, (): Seat => ({ host: null, pid: null, heartbeat: null, heardAtMs: 0 }));
  }

  get placedCount(): number {
    return this.seats.filter(({ pid }): boolean => pid !== null).length;
  }

  /** Undefined until a rank has been heard. */
  get pulse(): Pulse | undefined {
    let ahead: { step: number; stepAtMs: number } | undefined;
    const fractions: number[] = [];
    const gauges = new Map<string, number>();
    for (const { heartbeat, heardAtMs } of this.seats) {
      if (!heartbeat) continue;
      if (!ahead || heartbeat.step > ahead.step) ahead = { step: heartbeat.step, stepAtMs: heardAtMs };
      if (heartbeat.progress !== null) fractions.push(heartbeat.progress);
      for (const [name, value] of heartbeat.gauges) if (!gauges.has(name)) gauges.set(name, value);
    }
    const total = fractions.reduce((sum, fraction): number => sum + fraction, 0);
    const progress = fractions.length === 0 ? null : total / fractions.length;
    return ahead && { ...ahead, progress, gauges: Object.fromEntries(gauges) };
  }

  place(rank: number, host: string, pid: number): void {
    Object.assign(this.seats[rank], { host, pid });
  }

  vacate(rank: number): void {
    this.seats[rank].pid = null;
  }

  hear(rank: number, heartbeat: Heartbeat, heardAtMs: number): void {
    Object.assign(this.seats[rank], { heartbeat, heardAtMs });
  }

  describe(attempt: number, statusOf: (rank: number) => Rank['status']): Rank[] {
    return this.seats.map(({ host, pid, heartbeat }, rank): Rank => {
      const status = statusOf(rank);
      return {
        rank,
        status,
        host,
        pid: status === 'stopped' ? null : pid,
        step: heartbeat?.step ?? null,
        restores: Math.max(0, attempt - 1),
        waitingFor: heartbeat?.waitingFor ?? null,
        progress: heartbeat?.progress ?? null,
        gauges: Object.fromEntries(heartbeat?.gauges ?? []),
        memoryBytes: heartbeat?.memoryBytes ?? null,
      };
    });
  }
}
