import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { type AgentMessage, type Attempt, type JobSetup, type Rank, parseDurationMs } from '#libs/contracts';
import {
  type CoordinatorAction,
  type CoordinatorEvent,
  Dispatcher,
  type Outcome,
  type RestorePoint,
  type WaveCommit,
} from '#libs/coordinator';
import type { JobRecord } from '#libs/database';
import { nowMs } from '../clock.ts';
import { logFailure } from '../log.ts';
import type { Nodes, Tenant } from '../nodes/nodes.ts';
import type { DataDirectory } from '../storage/data-directory.ts';
import type { Retention } from '../waves/retention.ts';
import { Monitor } from './monitor.ts';
import { Recorder, type RecorderServices } from './recorder.ts';
import { WaveTally } from './tally.ts';

/** How long the end of a job waits for an agent to confirm that its ranks are gone. */
const RELEASE_PATIENCE_MS = 10_000;

export interface RunServices extends RecorderServices {
  readonly directory: DataDirectory;
  readonly nodes: Nodes;
  readonly retention: Retention;
}

/** A job from a start, resume or restart until it stops: feeds its dispatcher, and carries out what that decides. */
export class Run implements Tenant {
  /** Settles when the ranks are gone and nothing more will be written. Rejects if the end could not be recorded. */
  readonly ended: Promise<void>;
  /** The dispatcher has ended, though the ranks may still be on their way out. */
  over = false;
  readonly monitor: Monitor;
  readonly tally = new WaveTally();
  private readonly dispatcher: Dispatcher;
  private readonly recorder: Recorder;
  private readonly setup: JobSetup;
  private started = false;
  private timer: NodeJS.Timeout | undefined;
  private timerAtMs = Infinity;
  private committing = Promise.resolve();
  private tidying = Promise.resolve();
  private halt: { readonly reason: string; readonly restarting: boolean } | undefined;
  private onOutcome!: (outcome: Outcome) => void;
  private onReleased: (() => void) | undefined;

  constructor(
    private readonly job: JobRecord,
    cause: Attempt['cause'],
    private readonly services: RunServices,
  ) {
    const { database, directory } = services;
    const { id, size, seed, protocol, transport, every, cwd, env, createdAtMs } = job;
    const { bundle, args } = database.jobs.code(id, job.branch);
    const paths = { bundlePath: join(directory.jobPath(id), bundle), chunkDirectory: directory.chunksPath(id) };
    const secret = randomBytes(32).toString('hex');
    this.setup = { size, seed, protocol, transport, secret, args, cwd, env, createdAtMs, ...paths };
    this.monitor = new Monitor(job, services);
    this.recorder = new Recorder(job, cause, this.monitor, this.tally, services);
    this.dispatcher = new Dispatcher({
      size,
      protocol,
      every: every === 'off' || every === 'auto' ? every : parseDurationMs(every),
      lastAttempt: job.attempt,
      lastWave: database.waves.lastNumber(id),
    });
    this.ended = new Promise<Outcome>((resolve) => (this.onOutcome = resolve)).then((outcome) => this.end(outcome));
  }

  get ranksPlaced(): number {
    return this.monitor.board.placedCount;
  }

  get waveIntervalMs(): number | null {
    const { protocol, every } = this.job;
    if (protocol === 'none' || every === 'off') return null;
    return every === 'auto' ? this.tally.longestGapMs : parseDurationMs(every);
  }

  get ranks(): Rank[] {
    return this.monitor.ranks((rank) => (this.over ? 'stopped' : this.dispatcher.viewRank(rank).status));
  }

  /** Gives the number of the wave that serves the request, or why none can. */
  takeWave(): number | string {
    this.handle({ type: 'takeWave' });
    return this.dispatcher.waveRefusal ?? this.dispatcher.currentWave!;
  }

  suspend(): void {
    this.handle({ type: 'suspend' });
  }

  /** Ends at once. When `restarting`, the job does not show as suspended. */
  stop(status: 'suspended' | 'cancelled', reason: string, restarting = false): void {
    if (!this.over) this.halt ??= { reason, restarting };
    this.handle({ type: 'halt', status, reason });
  }

  onAgentConnected(): void {
    if (this.started) return;
    this.started = true;
    this.restore();
  }

  onAgentLost(reason: string): void {
    this.onReleased?.();
    // An agent that cannot even start uses up the restart budget, and so fails the job with its reason.
    if (!this.started) return this.onAgentConnected();
    const { attempt } = this.monitor;
    for (let rank = 0; rank < this.job.size; rank++) {
      this.loseRank(rank, attempt, `was lost with its agent (${reason})`);
    }
  }

  onAgentMessage(message: Exclude<AgentMessage, { type: 'hello' }>, host: string): void {
    if (message.type === 'released') return this.onReleased?.();
    const { rank, attempt } = message;
    switch (message.type) {
      case 'log':
        return this.recorder.logs.add({
          rank,
          attempt,
          stream: message.stream,
          lines: message.lines,
          atMs: nowMs(),
        });
      case 'exited':
        return this.loseRank(rank, attempt, message.reason);
      case 'placed':
        return void Object.assign(this.monitor.board.seats[rank], { host, pid: message.pid });
      case 'report': {
        if (attempt !== this.monitor.attempt) return;
        const { report } = message;
        if (report.type === 'heartbeat') this.monitor.hear(rank, report);
        return this.handle({ type: 'report', rank, attempt, report });
      }
    }
  }

  private loseRank(rank: number, attempt: number, reason: string): void {
    this.monitor.board.seats[rank].pid = null;
    this.handle({ type: 'rankLost', rank, attempt, reason });
  }

  private handle(event: CoordinatorEvent): void {
    this.contain((): void => {
      for (const action of this.dispatcher.handle(event, nowMs())) this.carryOut(action);
    });
    const wakeAtMs = this.over ? Infinity : this.dispatcher.wakeAtMs;
    if (wakeAtMs === this.timerAtMs) return;
    clearTimeout(this.timer);
    this.timerAtMs = wakeAtMs;
    if (wakeAtMs === Infinity) return;
    this.timer = setTimeout(
      (): void => {
        this.timerAtMs = Infinity;
        this.handle({ type: 'tick' });
      },
      Math.max(0, wakeAtMs - nowMs()),
    );
  }

  /** Timers and the agent's messages lead here, so a throw would end the process, and every other job with it. */
  private contain(task: () => void): void {
    if (this.over) return;
    try {
      task();
    } catch (error) {
      logFailure('job cannot go on', error, { job: this.job.id });
      this.conclude({ status: 'failed', error: (error as Error).message });
    }
  }

  private conclude(outcome: Outcome): void {
    this.over = true;
    this.monitor.stop();
    this.onOutcome(outcome);
  }

  /** Answers go back through promises, so the dispatcher is never entered twice at once. */
  private carryOut(action: CoordinatorAction): void {
    const { nodes, retention } = this.services;
    const { id: job } = this.job;
    switch (action.type) {
      case 'command':
        return void nodes.send({ ...action, job });
      case 'evict':
        this.monitor.board.seats[action.rank].pid = null;
        return void nodes.send({ type: 'release', job, rank: action.rank });
      case 'startAttempt':
        return this.startAttempt(action.attempt, action.from);
      case 'attemptRunning':
        return this.recorder.attemptRunning(action.attempt);
      case 'attemptFailed':
        return this.recorder.attemptFailed(action.attempt, action.reason);
      case 'findRestorePoint':
        // A commit that is under way decides where to go back to. No other write does.
        return void this.committing.then((): void => this.restore());
      case 'recordWave':
        return this.recorder.wave(action.record);
      case 'recordWarnState':
        return this.recorder.warnState(action.wave, action.state);
      case 'commitWave':
        return this.commit(action.commit);
      case 'markDamaged':
        return this.recorder.damage(action.wave, action.reason);
      case 'tidy':
        this.tidying = retention.tidy(this.job).then((): void => this.handle({ type: 'tidied' }));
        return;
      case 'end':
        return this.conclude(action.outcome);
    }
  }

  private restore(): void {
    this.contain((): void => this.handle({ type: 'restoreFrom', from: this.recorder.findRestorePoint() }));
  }

  private startAttempt(attempt: number, from: RestorePoint | null): void {
    const { setup } = this;
    for (let rank = 0; rank < setup.size; rank++) {
      const restore = from?.ranks[rank] ?? null;
      this.services.nodes.send({ type: 'assign', job: this.job.id, rank, attempt, setup, restore });
    }
    this.recorder.attemptStarted(attempt, from?.wave ?? null);
  }

  private commit(commit: WaveCommit): void {
    const { wave } = commit;
    this.committing = this.recorder.commit(commit).then(
      (): void => this.handle({ type: 'committed', wave }),
      ({ message }: Error): void => this.handle({ type: 'commitFailed', wave, reason: message }),
    );
  }

  private async end(outcome: Outcome): Promise<void> {
    // Whoever sees the job ended must also find its last log lines stored and its processes gone.
    await this.releaseRanks();
    const halt = outcome.status === 'suspended' || outcome.status === 'cancelled' ? this.halt : undefined;
    try {
      await this.recorder.end({ outcome, haltReason: halt?.reason ?? null, restarting: halt?.restarting ?? false });
    } finally {
      await this.tidying;
      await this.services.retention.tidy(this.job);
    }
  }

  private async releaseRanks(): Promise<void> {
    const { nodes } = this.services;
    if (this.started && nodes.send({ type: 'release', job: this.job.id, rank: null })) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve): void => {
        this.onReleased = resolve;
        timer = setTimeout(resolve, RELEASE_PATIENCE_MS);
      });
      clearTimeout(timer);
    }
    nodes.dismiss(this.job.id);
  }
}
