import type { WaveCommit, WaveInterval } from './types.ts';

const AUTO_FIRST_MS = 1000;
const AUTO_SHORTEST_MS = 200;
const AUTO_LONGEST_MS = 600_000;
/** Until failures have been seen, assume one this long after the start, so that young jobs are protected too. */
const ASSUMED_UPTIME_MS = 60_000;

/** How long to wait between waves. */
export class Cadence {
  private startedAtMs: number | undefined;
  private waveCostMs: number | undefined;
  private failures = 0;

  constructor(private readonly every: WaveInterval) {}

  noteCommit({ durationMs }: WaveCommit): void {
    this.waveCostMs = (durationMs + (this.waveCostMs ?? durationMs)) / 2;
  }

  noteFailure(): void {
    this.failures++;
  }

  nextDueMs(nowMs: number): number {
    if (this.every === 'off') return Infinity;
    if (this.every !== 'auto') return nowMs + this.every;
    this.startedAtMs ??= nowMs;
    if (this.waveCostMs === undefined) return nowMs + AUTO_FIRST_MS;
    // Young's interval balances the time spent on waves against the work that failures undo.
    const betweenFailuresMs = (nowMs - this.startedAtMs + ASSUMED_UPTIME_MS) / (this.failures + 1);
    const youngMs = Math.sqrt(2 * this.waveCostMs * betweenFailuresMs);
    return nowMs + Math.min(AUTO_LONGEST_MS, Math.max(AUTO_SHORTEST_MS, youngMs));
  }
}
