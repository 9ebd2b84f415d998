const WINDOW_MS = 10_000;
const SHORTEST_SPAN_MS = 400;
/** Heartbeats come more often than this, so a longer gap means that no step has ended. */
const STALL_MS = 1000;

interface Reading {
  readonly atMs: number;
  readonly step: number;
  readonly progress: number | null;
}

/** How fast a rank has moved lately. A reading is kept only when it moves, so steps of minutes are measured too. */
export class Pace {
  private readings: Reading[] = [];
  private steppedAtMs = 0;
  private latestMs = 0;

  /** While no step ends, it falls as the step in hand grows longer. */
  get stepsPerSecond(): number | null {
    const rate = this.perSecond(({ step }): number => step);
    const stalledMs = this.latestMs - this.steppedAtMs;
    return rate !== null && stalledMs > STALL_MS ? Math.min(rate, 1000 / stalledMs) : rate;
  }

  get progressPerSecond(): number | null {
    return this.readings[0]?.progress === null ? null : this.perSecond(({ progress }): number => progress!);
  }

  note(reading: Reading): void {
    const { atMs, step, progress } = reading;
    const last = this.readings.at(-1);
    this.latestMs = atMs;
    if (step !== last?.step) this.steppedAtMs = atMs;
    else if (progress === last.progress) return;
    // Once there is a first progress report, the readings without one would mislead.
    if (last?.progress === null && progress !== null) this.readings = [];
    this.readings.push(reading);
    while (this.readings.length > 2 && this.readings[1].atMs < atMs - WINDOW_MS) this.readings.shift();
  }

  private perSecond(valueOf: (reading: Reading) => number): number | null {
    const [first, last] = [this.readings[0], this.readings.at(-1)];
    if (!last || last.atMs - first.atMs < SHORTEST_SPAN_MS) return null;
    return (1000 * (valueOf(last) - valueOf(first))) / (last.atMs - first.atMs);
  }
}
