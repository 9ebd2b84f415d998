import type { WaveReport } from '#libs/contracts';
import { Cadence } from './cadence.ts';
import { OpenWave } from './open-wave.ts';
import type { OutputLedger } from './output-ledger.ts';
import type { Act, CoordinatorOptions, WaveCommit, WaveRecord } from './types.ts';

export interface WaveListener {
  /** `commit` is null when the wave was abandoned. */
  onWaveEnded(wave: number, commit: WaveCommit | null): void;
}

/** Opens, commits and abandons a job's waves, one at a time. */
export class Scheduler {
  private readonly cadence: Cadence;
  private lastWave: number;
  private attempt = 0;
  private head: number | null = null;
  /** Present while waves may open. */
  private ledger: OutputLedger | undefined;
  private dueAtMs = Infinity;
  private tidying = false;
  private lastWasAbandoned = false;
  /** Asked for, and waiting until a wave may open. */
  private queued: WaveRecord | undefined;
  private open: { readonly wave: OpenWave; readonly ledger: OutputLedger; commit?: WaveCommit } | undefined;

  constructor(
    private readonly options: CoordinatorOptions,
    private readonly act: Act,
    private readonly listener: WaveListener,
  ) {
    this.cadence = new Cadence(options.protocol === 'none' ? 'off' : options.every);
    this.lastWave = options.lastWave;
  }

  get currentWave(): number | undefined {
    return (this.queued ?? this.open?.wave.record)?.wave;
  }

  get committing(): boolean {
    return this.open?.commit !== undefined;
  }

  get wakeAtMs(): number {
    if (this.open) return this.open.wave.deadlineMs;
    return this.ledger && !this.tidying ? this.dueAtMs : Infinity;
  }

  beginAttempt(attempt: number, from: number | null): void {
    this.attempt = attempt;
    this.head = from;
  }

  /** Every rank is running and has caught up (rule 8). */
  allowWaves(ledger: OutputLedger, nowMs: number): void {
    this.ledger = ledger;
    this.dueAtMs = this.cadence.nextDueMs(nowMs);
  }

  /** Makes sure of a wave that has not yet warned anyone, and gives its number. */
  queue(nowMs: number): number {
    if (!this.queued) {
      this.queued = this.describe(++this.lastWave, nowMs);
      this.act({ type: 'recordWave', record: this.queued });
    }
    return this.queued.wave;
  }

  /** Does whatever has become due. */
  advance(nowMs: number): void {
    this.open?.wave.tick(nowMs);
    if (this.open || this.tidying || !this.ledger) return;
    const forOutput = this.ledger.crowded && this.dueAtMs < Infinity && !this.lastWasAbandoned;
    if (!this.queued && !forOutput && nowMs < this.dueAtMs) return;
    const record = this.describe(this.queued?.wave ?? ++this.lastWave, nowMs);
    this.queued = undefined;
    this.open = { wave: new OpenWave(record, this.options.size, this.act), ledger: this.ledger };
  }

  onReport(rank: number, report: WaveReport, nowMs: number): void {
    const { open } = this;
    if (report.wave !== open?.wave.record.wave || open.commit) return;
    if (report.type === 'waveFailed') return this.abandonOpen(`rank ${rank}: ${report.reason}`, nowMs);
    open.wave.onReport(rank, report, nowMs);
    if (!open.wave.allStored) return;
    const commit = open.wave.toCommit(nowMs);
    open.commit = { ...commit, output: open.ledger.upTo(commit.ranks.map(({ outputCount }) => outputCount)) };
    this.act({ type: 'commitWave', commit: open.commit });
  }

  onCommitted(nowMs: number): void {
    const { ledger, commit } = this.open!;
    ledger.release(commit!.output);
    this.head = commit!.wave;
    this.cadence.noteCommit(commit!);
    this.close(commit!, nowMs);
  }

  onCommitFailed(reason: string, nowMs: number): void {
    this.open!.commit = undefined;
    this.abandonOpen(reason, nowMs);
  }

  onTidied(): void {
    this.tidying = false;
  }

  /** The attempt has failed. A wave that was asked for waits for the next one. */
  interrupt(reason: string, nowMs: number): void {
    this.ledger = undefined;
    this.cadence.noteFailure();
    this.abandonOpen(reason, nowMs);
  }

  /** Rule 9: a wave that every rank has saved may still commit, and no more open. */
  finish(nowMs: number): void {
    const reason = 'the job is finishing';
    this.ledger = undefined;
    this.abandonQueued(reason, nowMs);
    if (!this.open?.wave.allSaved) this.abandonOpen(reason, nowMs);
  }

  stop(reason: string, nowMs: number): void {
    this.ledger = undefined;
    this.abandonQueued(reason, nowMs);
    this.abandonOpen(reason, nowMs);
  }

  private describe(wave: number, openedAtMs: number): WaveRecord {
    const { head: parent, attempt } = this;
    return { wave, parent, attempt, status: 'running', reason: null, openedAtMs, durationMs: null };
  }

  private abandonQueued(reason: string, nowMs: number): void {
    if (this.queued) this.recordAbandoned(this.queued, reason, nowMs);
    this.queued = undefined;
  }

  /** A wave whose commit is under way is left to end by itself. */
  private abandonOpen(reason: string, nowMs: number): void {
    if (!this.open || this.open.commit) return;
    this.open.wave.abandon();
    this.recordAbandoned(this.open.wave.record, reason, nowMs);
    this.close(null, nowMs);
  }

  private recordAbandoned(record: WaveRecord, reason: string, nowMs: number): void {
    const durationMs = nowMs - record.openedAtMs;
    this.act({ type: 'recordWave', record: { ...record, status: 'abandoned', reason, durationMs } });
  }

  private close(commit: WaveCommit | null, nowMs: number): void {
    const { wave } = this.open!.wave.record;
    this.open = undefined;
    this.dueAtMs = this.cadence.nextDueMs(nowMs);
    this.tidying = true;
    this.lastWasAbandoned = !commit;
    this.act({ type: 'tidy' });
    this.listener.onWaveEnded(wave, commit);
  }
}
