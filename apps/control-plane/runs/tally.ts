import type { WarnStage, WarnState } from '#libs/contracts';
import type { WaveCommit, WaveRecord } from '#libs/coordinator';
import { nowMs } from '../clock.ts';

/** What `--every auto` waits before its first wave. */
const FIRST_AUTO_INTERVAL_MS = 1000;

/** A run's waves in figures. */
export class WaveTally {
  readonly outcomes = { committed: 0, abandoned: 0, damaged: 0 };
  /** Sums over committed waves. */
  readonly totals = { storedBytes: 0, loggedMessages: 0 };
  abandonedInARow = 0;
  /** Stands in for the interval of `--every auto`, which grows slowly. */
  longestGapMs = FIRST_AUTO_INTERVAL_MS;
  /** By rank, in the open wave. */
  readonly stages = new Map<number, WarnStage>();
  private quietSinceMs: number | undefined;

  noteRunning(): void {
    this.quietSinceMs = nowMs();
  }

  noteWave({ status, openedAtMs }: WaveRecord): void {
    if (status === 'abandoned') {
      this.abandonedInARow++;
      return this.close('abandoned');
    }
    this.longestGapMs = Math.max(this.longestGapMs, openedAtMs - (this.quietSinceMs ?? openedAtMs));
    this.quietSinceMs = undefined;
  }

  noteWarnState({ rank, stage }: WarnState): void {
    this.stages.set(rank, stage);
  }

  noteCommit({ warnStates, messages }: WaveCommit): void {
    this.abandonedInARow = 0;
    this.totals.loggedMessages += messages.length;
    for (const { storedBytes } of warnStates) this.totals.storedBytes += storedBytes;
    this.close('committed');
  }

  private close(outcome: 'committed' | 'abandoned'): void {
    this.outcomes[outcome]++;
    this.stages.clear();
    this.quietSinceMs = nowMs();
  }
}
