import type { Attempt, JobEvent, WarnState } from '#libs/contracts';
import type { Outcome, RestoreSearch, WaveCommit, WaveRecord } from '#libs/coordinator';
import type { Database, JobRecord, WaveHeading } from '#libs/database';
import { nowMs } from '../clock.ts';
import type { EventLog } from '../events/event-log.ts';
import { log, logFailure } from '../log.ts';
import type { Metrics } from '../metrics/metrics.ts';
import { PLATFORM } from '../waves/restorable.ts';
import { LogBuffer } from './log-buffer.ts';
import type { Monitor } from './monitor.ts';
import type { WaveTally } from './tally.ts';

const KEPT_LOGS = { lines: 1_000_000, bytes: 256 * 2 ** 20 };
const WARN_EVENT_GAP_MS = 100;

export interface RecorderServices {
  readonly database: Database;
  readonly events: EventLog;
  readonly metrics: Metrics;
}

export interface Ending {
  readonly outcome: Outcome;
  readonly haltReason: string | null;
  readonly restarting: boolean;
}

/** One run's history: it writes it, announces it and counts it. Only a commit and the end are waited for. */
export class Recorder {
  readonly logs = new LogBuffer((batches, urgent): Promise<void> => {
    const { id: job } = this.job;
    const write = this.database[urgent ? 'write' : 'writeSoon']('appendLogs', { job, batches, kept: KEPT_LOGS });
    return this.announce(write, { type: 'logs', job });
  });
  private readonly database: Database;
  private readonly events: EventLog;
  private readonly metrics: Metrics;
  private readonly openWaves = new Map<number, WaveHeading>();
  /** So that a fallback need not wait until the mark is durable. */
  private readonly damaged = new Set<number>();
  private failedAtMs: number | undefined;
  private warnEventDue = false;

  constructor(
    private readonly job: JobRecord,
    private cause: Attempt['cause'],
    private readonly monitor: Monitor,
    private readonly tally: WaveTally,
    services: RecorderServices,
  ) {
    ({ database: this.database, events: this.events, metrics: this.metrics } = services);
  }

  findRestorePoint(): RestoreSearch {
    const { waves, output } = this.database;
    const { id, branch } = this.job;
    const head = waves.head(id, branch, this.damaged);
    if (!head) return waves.hasEverCommitted(id) ? 'none' : 'start';
    try {
      const { work, ranks } = waves.load(id, head.wave);
      const counts = ranks.map(({ outputCount }): number => outputCount);
      return { wave: head.wave, work, ranks, releasedSince: output.releasedSince(id, branch, counts) };
    } catch (error) {
      // It is not marked as damaged, which would drop its state, because the fault may pass.
      const what = `Wave ${head.wave} could not be read from the database (${(error as Error).message}).`;
      throw new Error(`${what} Resume to try again, or restart from another wave.`, { cause: error });
    }
  }

  attemptStarted(attempt: number, fromWave: number | null): void {
    const { id: job, branch } = this.job;
    const { cause } = this;
    const workedMs = fromWave === null ? 0 : this.database.waves.position(job, fromWave).workedMs;
    const undoneMs = this.monitor.attemptStarted(attempt, workedMs);
    if (cause === 'recovery') {
      this.monitor.restores++;
      this.metrics.recoveries.inc();
    }
    log('info', 'attempt started', { job, attempt, cause, fromWave });
    const write = this.database.write('startAttempt', {
      job,
      attempt,
      branch,
      cause,
      fromWave,
      startedAtMs: nowMs(),
      undoneMs: cause === 'recovery' ? undoneMs : null,
    });
    void this.announce(write, { type: 'attempt', job, attempt });
  }

  attemptRunning(attempt: number): void {
    const { id: job } = this.job;
    const atMs = nowMs();
    const recoveryMs = this.failedAtMs === undefined ? null : atMs - this.failedAtMs;
    this.failedAtMs = undefined;
    this.monitor.attemptRunning();
    this.tally.noteRunning();
    log('info', 'attempt running', { job, attempt, recoveryMs });
    if (recoveryMs !== null) this.metrics.recoveryDuration.observe(recoveryMs / 1000);
    const write = this.database.write('markRunning', { job, attempt, atMs, recoveryMs });
    void this.announce(write, { type: 'attempt', job, attempt }, { type: 'job', job, status: 'running' });
  }

  attemptFailed(attempt: number, reason: string): void {
    const { id: job } = this.job;
    const atMs = nowMs();
    this.cause = 'recovery';
    this.failedAtMs ??= atMs;
    this.monitor.attemptEnded();
    log('warn', 'attempt failed', { job, attempt, reason });
    const write = this.database.write('markRecovering', { job, reason, atMs });
    void this.announce(write, { type: 'attempt', job, attempt }, { type: 'job', job, status: 'recovering' });
  }

  wave(record: WaveRecord): void {
    const { id: job, branch } = this.job;
    const { wave, status } = record;
    const heading = { ...record, job, branch };
    this.tally.noteWave(record);
    if (status === 'running') this.openWaves.set(wave, heading);
    else {
      this.openWaves.delete(wave);
      this.metrics.waves.inc({ outcome: status });
      log('info', 'wave abandoned', { job, wave, reason: record.reason });
    }
    // A quick wave then costs one sync: its commit's.
    void this.announce(this.database.writeSoon('recordWave', heading), { type: 'wave', job, wave, status });
  }

  warnState(wave: number, state: WarnState): void {
    const { id: job } = this.job;
    this.tally.noteWarnState(state);
    const write = this.database.writeSoon('recordWarnState', { job, wave, state }, `${job}/${wave}/${state.rank}`);
    // For display only. The commit writes it again, and says so if it cannot.
    write.then(this.announceWarnStates, (): void => {});
  }

  async commit(commit: WaveCommit): Promise<void> {
    const { id: job } = this.job;
    const { wave, durationMs, warnStates } = commit;
    const heading = this.openWaves.get(wave)!;
    const firstSavedMs = Math.min(...warnStates.map(({ reachedMs }): number => reachedMs.logging!));
    const workedMs = this.monitor.workedMsAt(heading.openedAtMs + firstSavedMs);
    await this.database.write('commitWave', {
      ...commit,
      heading,
      workedMs,
      platform: PLATFORM,
      pulse: this.monitor.pulse,
    });
    this.tally.noteCommit(commit);
    log('info', 'wave committed', { job, wave, durationMs, exact: commit.exact });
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
    this.tally.outcomes.damaged++;
    log('warn', 'wave damaged', { job, wave, reason });
    this.metrics.waves.inc({ outcome: 'damaged' });
    const write = this.database.write('markDamaged', { job, wave, reason });
    void this.announce(write, { type: 'wave', job, wave, status: 'damaged' });
  }

  async end({ outcome, haltReason, restarting }: Ending): Promise<void> {
    const { id: job, branch } = this.job;
    const { status } = outcome;
    const { result, output } = status === 'succeeded' ? outcome : { result: null, output: [] };
    const reason = status === 'failed' ? outcome.error : haltReason;
    const { pulse, sighting } = this.monitor;
    this.logs.flush();
    const atMs = nowMs();
    await this.database.write('endRun', {
      job,
      branch,
      status,
      restarting,
      reason,
      result,
      output,
      pulse,
      sighting,
      atMs,
    });
    if (output.length > 0) this.events.publish({ type: 'output', job });
    if (restarting) return;
    this.metrics.runsEnded.inc({ status });
    log(status === 'failed' ? 'warn' : 'info', 'job stopped', { job, status, reason });
    this.events.publish({ type: 'job', job, status });
  }

  private readonly announceWarnStates = (): void => {
    if (this.warnEventDue) return;
    this.warnEventDue = true;
    setTimeout((): void => {
      this.warnEventDue = false;
      for (const { job, wave } of this.openWaves.values()) this.events.flash({ type: 'warn', job, wave });
    }, WARN_EVENT_GAP_MS);
  };

  private async announce(write: Promise<unknown>, ...events: JobEvent[]): Promise<void> {
    try {
      await write;
    } catch (error) {
      return logFailure('history not recorded', (error as Error).message, { job: this.job.id });
    }
    for (const event of events) this.events.publish(event);
  }
}
