import type { FailureKind, RankReport, Stillness } from '#libs/contracts';
import { Attempt, type RankView } from './attempt.ts';
import { Liveness } from './liveness.ts';
import { RestartBudget } from './restart-budget.ts';
import { Scheduler, type WaveListener } from './scheduler.ts';
import type {
  CoordinatorAction,
  CoordinatorEvent,
  CoordinatorOptions,
  Outcome,
  RestoreSearch,
  WaveCommit,
} from './types.ts';
import { judge } from './verdict.ts';

/** How many waves a suspension takes in the hope of an exact one. */
const SUSPEND_TRIES = 3;

/**
 * One job, from a start, resume or restart until it ends or is suspended: attempts, failures, recovery and the
 * closing handshake. It has no I/O and no clock: events go in, actions come out.
 */
export class Dispatcher implements WaveListener {
  private readonly scheduler: Scheduler;
  private readonly liveness: Liveness;
  private readonly budget = new RestartBudget();
  private actions: CoordinatorAction[] = [];
  private nowMs = 0;
  private lastAttempt: number;
  /** Absent between a failure and the next attempt. */
  private attempt: Attempt | undefined;
  private lastFailure = '';
  private suspension: { wave: number; triesLeft: number } | undefined;
  /** Held back while a commit is under way, because that decides which output is still to be released. */
  private ending: (() => Outcome) | undefined;
  private ended = false;

  constructor(private readonly options: CoordinatorOptions) {
    this.scheduler = new Scheduler(options, this.act, this);
    this.liveness = new Liveness(options.size);
    this.lastAttempt = options.lastAttempt;
  }

  /** When the next `tick` is due. */
  get wakeAtMs(): number {
    return this.attempt ? Math.min(this.scheduler.wakeAtMs, this.liveness.nextCheckAtMs) : Infinity;
  }

  get currentWave(): number | undefined {
    return this.scheduler.currentWave;
  }

  /** Why no wave can be taken. */
  get waveRefusal(): string | undefined {
    if (this.options.protocol === 'none') return 'The job runs with protocol "none", which takes no waves.';
    return this.ending || this.attempt?.finishing ? 'The job is ending, so it takes no more waves.' : undefined;
  }

  viewRank(rank: number): RankView {
    return this.attempt?.view(rank) ?? { status: 'starting', heartbeat: null };
  }

  handle(event: CoordinatorEvent, nowMs: number): CoordinatorAction[] {
    if (this.ended) return [];
    this.nowMs = nowMs;
    this.actions = [];
    this.apply(event);
    this.scheduler.advance(nowMs);
    // Ranks that emit faster than commits can store are made to wait for them.
    if (!this.scheduler.committing || !this.attempt?.ledger.crowded) this.attempt?.acknowledgeOutput();
    if (this.ending && !this.scheduler.committing) {
      this.ended = true;
      this.act({ type: 'end', outcome: this.ending() });
    }
    return this.actions;
  }

  onWaveEnded(wave: number, commit: WaveCommit | null): void {
    if (commit) this.budget.noteWave(commit.work);
    const { suspension } = this;
    if (wave !== suspension?.wave || this.waveRefusal || !this.attempt) return;
    if (commit?.exact || --suspension.triesLeft === 0) this.end({ status: 'suspended' });
    else suspension.wave = this.scheduler.queue(this.nowMs);
  }

  private readonly act = (action: CoordinatorAction): void => {
    this.actions.push(action);
  };

  private apply(event: CoordinatorEvent): void {
    switch (event.type) {
      case 'restoreFrom':
        return this.startAttempt(event.from);
      case 'report':
        if (event.attempt !== this.attempt?.number) return;
        this.liveness.heard(event.rank);
        return this.onReport(this.attempt, event.rank, event.report);
      case 'rankLost':
        this.liveness.replaced(event.rank);
        if (event.attempt === this.attempt?.number) this.onLoss(`rank ${event.rank} ${event.reason}`);
        return;
      case 'tick':
        return this.checkLiveness();
      case 'committed':
        return this.scheduler.onCommitted(this.nowMs);
      case 'commitFailed':
        return this.scheduler.onCommitFailed(event.reason, this.nowMs);
      case 'tidied':
        return this.scheduler.onTidied();
      case 'takeWave':
        if (!this.waveRefusal && this.currentWave === undefined) this.scheduler.queue(this.nowMs);
        return;
      case 'suspend':
        return this.suspend();
      case 'halt':
        return this.end({ status: event.status }, event.reason);
    }
  }

  private startAttempt(from: RestoreSearch): void {
    if (this.ending) return;
    if (from === 'none') {
      return this.fail(`${this.lastFailure}\nNo good wave is left to go back to.`.trimStart());
    }
    const point = from === 'start' ? null : from;
    this.attempt = new Attempt(++this.lastAttempt, point, this.options.size, this.act);
    this.scheduler.beginAttempt(this.lastAttempt, point?.wave ?? null);
    if (point) this.budget.noteWave(point.work);
  }

  private onReport(attempt: Attempt, rank: number, report: RankReport): void {
    switch (report.type) {
      case 'listening':
        return attempt.onListening(rank, report.address);
      case 'running':
        attempt.onRunning(rank, report.replaying);
        if (attempt.allCaughtUp) this.scheduler.allowWaves(attempt.ledger, this.nowMs);
        return;
      case 'heartbeat':
        attempt.heartbeats.set(rank, report);
        return;
      case 'output': {
        attempt.unacknowledgedOutput.push(rank);
        const refusal = attempt.ledger.add(rank, report.values);
        return refusal === undefined ? undefined : this.fail(refusal);
      }
      case 'result':
        attempt.result = report.value;
        return;
      case 'still': {
        const ranks = attempt.rollCall.onReport(rank, report, report.round);
        return ranks && this.onStandstill(attempt, ranks);
      }
      case 'failed': {
        const message = `rank ${rank}, step ${report.step}: ${report.message}`;
        if (report.kind === 'threw') return this.recover(message, this.budget.spendOnThrow(report.work));
        return this.onFailure(attempt, report.kind, message);
      }
      default:
        return this.scheduler.onReport(rank, report, this.nowMs);
    }
  }

  private onStandstill(attempt: Attempt, ranks: readonly Stillness[]): void {
    const verdict = judge(ranks);
    switch (verdict.kind) {
      case 'quiescent':
        attempt.announceFinish();
        return this.scheduler.finish(this.nowMs);
      case 'complete': {
        const shortfall = attempt.ledger.shortfall();
        if (shortfall !== undefined) return this.fail(shortfall);
        return this.endWith(() => ({ status: 'succeeded', result: attempt.result, output: attempt.ledger.upTo() }));
      }
      default:
        return this.onFailure(attempt, verdict.kind, verdict.message);
    }
  }

  private onFailure(attempt: Attempt, kind: Exclude<FailureKind, 'threw'>, message: string): void {
    switch (kind) {
      case 'fatal':
        return this.fail(message);
      case 'broken':
        return this.onLoss(message);
      default: {
        const { wave } = attempt.from!;
        const reason = `${kind === 'diverged' ? 'Divergence' : 'Damage'} in wave ${wave}: ${message}`;
        this.act({ type: 'markDamaged', wave, reason });
        return this.recover(reason, undefined);
      }
    }
  }

  private checkLiveness(): void {
    if (!this.attempt) return;
    const silent = this.liveness.check(this.nowMs);
    for (const rank of silent) {
      this.act({ type: 'evict', rank });
      this.liveness.replaced(rank);
    }
    if (silent.length > 0) this.onLoss(`rank ${silent.join(', ')} stopped answering`);
  }

  private onLoss(reason: string): void {
    this.recover(reason, this.budget.spend());
  }

  private recover(reason: string, giveUp: string | undefined): void {
    if (giveUp !== undefined) return this.fail(`${reason}\n${giveUp}`);
    this.act({ type: 'attemptFailed', attempt: this.lastAttempt, reason });
    this.attempt = undefined;
    this.lastFailure = reason;
    this.scheduler.interrupt(reason.split('\n')[0], this.nowMs);
    if (this.suspension) this.end({ status: 'suspended' });
    else this.act({ type: 'findRestorePoint' });
  }

  private suspend(): void {
    if (this.suspension || this.ending) return;
    // A job in `finish` can take no wave, and stopping it would undo all work since the last one.
    if (this.attempt?.finishing) return;
    if (this.waveRefusal || !this.attempt?.allCaughtUp) return this.end({ status: 'suspended' });
    this.suspension = { wave: this.scheduler.queue(this.nowMs), triesLeft: SUSPEND_TRIES };
  }

  private fail(error: string): void {
    this.end({ status: 'failed', error }, 'the job failed');
  }

  private end(outcome: Outcome, reason?: string): void {
    this.endWith(() => outcome, reason);
  }

  private endWith(outcome: () => Outcome, reason = 'the job ended'): void {
    if (this.ending) return;
    this.ending = outcome;
    this.attempt = undefined;
    this.scheduler.stop(reason, this.nowMs);
  }
}
