import type { Attempt, JobEvent, Pulse, Rank, WarnState } from '#libs/contracts';
import type { Outcome, RestoreSearch, WaveCommit, WaveRecord } from '#libs/coordinator';
import type { Database, JobRecord, WaveHeading } from '#libs/database';
import type { EventLog } from '../events/event-log.ts';
import { logFailure } from '../log.ts';
import type { Metrics } from '../metrics/metrics.ts';
import { PLATFORM } from '../waves/restorable.ts';
import { LogBuffer } from './log-buffer.ts';

const KEPT_LOG_LINES = 1_000_000;

export interface RecorderServices {
  readonly database: Database;
  readonly events: EventLog;
  readonly metrics: Metrics;
}

export interface Ending {
  readonly outcome: Outcome;
  readonly haltReason: string | null;
  readonly restarting: boolean;
  readonly pulse: Pulse;
  readonly ranks: readonly Rank[];
}

/** One run's history: it writes it, announces it and counts it. Only a commit and the end are waited for. */
export class Recorder {
  readonly logs = new LogBuffer((batches, urgent): Promise<void> => {
    const { id: job } = this.job;
    const write = this.database[urgent ? 'write' : 'writeSoon']('appendLogs', {
      job,
      batches,
      keptLines: KEPT_LOG_LINES,
    });
    return this.announce(write, { type: 'logs', job });
  });
  private readonly database: Database;
  private readonly events: EventLog;
  private readonly metrics: Metrics;
  private readonly openWaves = new Map<number, WaveHeading>();
  /** So that a fallback need not wait until the mark is durable. */
  private readonly damaged = new Set<number>();
  private failedAtMs: number | undefined;

  constructor(
    private readonly job: JobRecord,
    private cause: Attempt['cause'],
    services: RecorderServices,
  ) {
    ({ database: this.database, events: this.events, metrics: this.metrics } = services);
  }

  findRestorePoint(): RestoreSearch {
    const { waves, output } = this.database;
    const { id, branch } = this.job;
    const head = waves.head(id, branch, this.damaged);
    if (!head) return waves.hasEverCommitted(id) ? 'none' : 'start';
    const { work, ranks } = waves.load(id, head.wave);
    const counts = ranks.map(({ outputCount }): number => outputCount);
    return { wave: head.wave, work, ranks, releasedSince: output.releasedSince(id, branch, counts) };
  }

  attemptStarted(attempt: number, fromWave: number | null): void {
    const { id: job, branch } = this.job;
    const { cause } = this;
    if (cause === 'recovery') this.metrics.recoveries.inc();
    const write = this.database.write('startAttempt', {
      job,
      attempt,
      branch,
      cause,
      fromWave,
      startedAtMs: Date.now(),
    });
    void this.announce(write, { type: 'attempt', job, attempt });
  }

  attemptRunning(attempt: number): void {
    const { id: job } = this.job;
    const atMs = Date.now();
    const recoveryMs = this.failedAtMs === undefined ? null : atMs - this.failedAtMs;
    this.failedAtMs = undefined;
    if (recoveryMs !== null) this.metrics.recoveryDuration.observe(recoveryMs / 1000);
    const write = this.database.write('markRunning', { job, attempt, atMs, recoveryMs });
    void this.announce(write, { type: 'attempt', job, attempt }, { type: 'job', job, status: 'running' });
  }

  attemptFailed(attempt: number, reason: string): void {
    const { id: job } = this.job;
    const atMs = Date.now();
    this.cause = 'recovery';
    this.failedAtMs ??= atMs;
    const write = this.database.write('markRecovering', { job, reason, atMs });
    void this.announce(write, { type: 'attempt', job, attempt }, { type: 'job', job, status: 'recovering' });
  }

  wave(record: WaveRecord): void {
    const { id: job, branch } = this.job;
    const { wave, status } = record;
    const heading = { ...record, job, branch };
    if (status === 'running') this.openWaves.set(wave, heading);
    else {
      this.openWaves.delete(wave);
      this.metrics.waves.inc({ outcome: status });
    }
    // A quick wave then costs one sync: its commit's.
    void this.announce(this.database.writeSoon('recordWave', heading), { type: 'wave', job, wave, status });
  }

  warnState(wave: number, state: WarnState): void {
    const { id: job } = this.job;
    // For display only. The commit writes it again, and says so if it cannot.
    this.database.writeSoon('recordWarnState', { job, wave, state }, `${job}/${wave}/${state.rank}`).catch(() => {});
  }

  async commit(commit: WaveCommit, pulse: Pulse): Promise<void> {
    const { id: job } = this.job;
    const { wave, durationMs, warnStates } = commit;
    await this.database.write('commitWave', {
      ...commit,
      heading: this.openWaves.get(wave)!,
      platform: PLATFORM,
      pulse,
    });
    this.openWaves.delete(wave);
    this.metrics.waves.inc({ outcome: 'committed' });
    this.metrics.waveDuration.observe(durationMs / 1000);
    this.metrics.wavePause.observe(Math.max(...warnStates.map(({ pauseMs }): number => pauseMs)) / 1000);
    this.events.publish({ type: 'wave', job, wave, status: 'committed' });
    if (commit.output.length > 0) this.events.publish({ type: 'output', job });
  }

  damage(wave: number, reason: string): void {
    const { id: job } = this.job;
    this.damaged.add(wave);
    this.metrics.waves.inc({ outcome: 'damaged' });
    const write = this.database.write('markDamaged', { job, wave, reason });
    void this.announce(write, { type: 'wave', job, wave, status: 'damaged' });
  }

  async end({ outcome, haltReason, restarting, pulse, ranks }: Ending): Promise<void> {
    const { id: job, branch } = this.job;
    const { status } = outcome;
    const { result, output } = status === 'succeeded' ? outcome : { result: null, output: [] };
    const reason = status === 'failed' ? outcome.error : haltReason;
    this.logs.flush();
    const atMs = Date.now();
    await this.database.write('endRun', {
      job,
      branch,
      status,
      restarting,
      reason,
      result,
      output,
      pulse,
      ranks,
      atMs,
    });
    if (output.length > 0) this.events.publish({ type: 'output', job });
    if (!restarting) this.events.publish({ type: 'job', job, status });
  }

  private async announce(write: Promise<unknown>, ...events: JobEvent[]): Promise<void> {
    try {
      await write;
    } catch (error) {
      return logFailure(`Part of job ${this.job.id}'s history is lost`, (error as Error).message);
    }
    for (const event of events) this.events.publish(event);
  }
}
