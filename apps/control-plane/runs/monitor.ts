import type { Heartbeat, Pulse, Rank } from '#libs/contracts';
import type { Database, JobRecord, Sighting } from '#libs/database';
import { nowMs } from '../clock.ts';
import type { EventLog } from '../events/event-log.ts';
import { type Motion, NO_MOTION, NO_PULSE, RankBoard } from './rank-board.ts';

const SAMPLE_EVERY_MS = 1000;
const SAMPLES_PER_SIGHTING = 10;

/** Watches a run's ranks, and stores what it sees so that the job's charts outlive the control plane. */
export class Monitor {
  readonly board: RankBoard;
  attempt: number;
  restores: number;
  private readonly timer = setInterval((): void => this.observe(), SAMPLE_EVERY_MS);
  private sampleCount = 0;
  private workedBeforeMs: number;
  private runningSinceMs: number | undefined;

  constructor(
    private readonly job: JobRecord,
    private readonly services: { readonly database: Database; readonly events: EventLog },
  ) {
    this.board = new RankBoard(job.size);
    this.attempt = job.attempt;
    this.restores = job.recoveries;
    this.workedBeforeMs = job.pulse?.workedMs ?? 0;
  }

  get running(): boolean {
    return this.runningSinceMs !== undefined;
  }

  get pulse(): Pulse {
    return { ...(this.board.pulse ?? this.job.pulse ?? NO_PULSE), workedMs: this.workedMsAt(nowMs()) };
  }

  get motion(): Motion {
    return this.running ? this.board.motion : NO_MOTION;
  }

  get sighting(): Sighting {
    return { ranks: this.ranks((): Rank['status'] => 'stopped'), traffic: this.board.traffic };
  }

  ranks(statusOf: (rank: number) => Rank['status']): Rank[] {
    return this.board.describe(this.restores, statusOf, nowMs());
  }

  /** The running time that led to the job's state at a moment of this attempt. */
  workedMsAt(atMs: number): number {
    return this.workedBeforeMs + Math.max(0, atMs - (this.runningSinceMs ?? atMs));
  }

  /** Gives the running time that going back to `workedMs` undoes. */
  attemptStarted(attempt: number, workedMs: number): number {
    const undoneMs = Math.max(0, this.workedBeforeMs - workedMs);
    this.attempt = attempt;
    this.workedBeforeMs = workedMs;
    this.board.beginAttempt();
    return undoneMs;
  }

  attemptRunning(): void {
    this.runningSinceMs = nowMs();
  }

  attemptEnded(): void {
    if (this.running) this.sample();
    this.workedBeforeMs = this.workedMsAt(nowMs());
    this.runningSinceMs = undefined;
  }

  hear(rank: number, heartbeat: Heartbeat): void {
    this.board.seats[rank].hear(heartbeat, nowMs(), this.running);
  }

  stop(): void {
    clearInterval(this.timer);
    this.attemptEnded();
  }

  private observe(): void {
    if (!this.running) return this.announce();
    this.board.judgeStragglers(nowMs());
    this.sample();
    if (this.sampleCount++ % SAMPLES_PER_SIGHTING !== 0) return;
    this.services.database.writeSoon('saveSighting', { job: this.job.id, ...this.sighting }).catch(this.announce);
  }

  private sample(): void {
    if (!this.board.pulse) return;
    const { pulse, attempt } = this;
    const { step, progress, gauges } = pulse;
    const sample = {
      atMs: nowMs(),
      attempt,
      step: step!,
      progress,
      stepsPerSecond: this.motion.stepsPerSecond,
      gauges,
    };
    // For display only: a disk that is full fails the next wave, which says so.
    this.services.database
      .writeSoon('addSample', { job: this.job.id, sample, pulse })
      .then(this.announce, this.announce);
  }

  private readonly announce = (): void => {
    this.services.events.flash({ type: 'ranks', job: this.job.id });
  };
}
