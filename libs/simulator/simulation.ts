import type { RankReport } from '#libs/contracts';
import {
  Dispatcher,
  type CoordinatorAction,
  type CoordinatorEvent,
  type Outcome,
  type RestorePoint,
  type WaveInterval,
} from '#libs/coordinator';
import { Agenda, Pipe } from './agenda.ts';
import { Chance, Purpose } from './chance.ts';
import { Disk } from './disk.ts';
import { Ledger, type StoredWave } from './ledger.ts';
import { SimulatedHost, type JobDescription } from './simulated-host.ts';
import { randomTiming, type World } from './world.ts';

/** With nothing happening for this long, nothing ever will. */
const HANG_MS = 20_000;
const HEARTBEAT: RankReport = {
  type: 'heartbeat',
  step: 0,
  progress: null,
  gauges: [],
  waitingFor: null,
  memoryBytes: 0,
  elapsedMs: 0,
  waitingMs: 0,
  sentTo: null,
};

export interface SimulationOptions extends JobDescription {
  readonly every: WaveInterval;
  /** For programs that use real timers or I/O: resolves when `done` holds or the real world has nothing pending. */
  readonly awaitRealWorld?: (done: () => boolean) => Promise<void>;
}

/** Resolves once every promise that can settle without the event loop has settled. */
function microtasksDrained(): Promise<void> {
  return new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
}

/** A job on the real runtime and the real dispatcher, with everything around them simulated from a seed. */
export class Simulation {
  readonly world: World;
  readonly disk = new Disk();
  readonly ledger: Ledger;
  /** Why each attempt that failed did so. */
  readonly failures: string[] = [];
  /** Waves that were still open when nothing was left to happen. */
  readonly stalledWaves = new Set<number>();
  /** Each rank's newest daemon. */
  readonly hosts: SimulatedHost[] = [];
  /** How many attempts have started from a wave that is not exact. */
  inexactRestores = 0;
  eventCount = 0;
  attempt = 0;
  finishing = false;
  private dispatcher: Dispatcher = undefined as never;
  private outcome: Outcome | undefined;
  private lastRun: SimulatedHost | undefined;
  /** Each rank's newest assignment, which may still be on its way. */
  private assigned: SimulatedHost[] = [];
  private readonly toRank: Pipe[];
  private readonly fromRank: Pipe[];
  private readonly database: Pipe;

  constructor(private readonly options: SimulationOptions) {
    const chance = new Chance(options.seed, Purpose.world);
    const agenda = new Agenda();
    const timing = randomTiming(chance);
    this.world = { agenda, chance, timing };
    this.ledger = new Ledger(options.size);
    const controlPipe = (): Pipe => new Pipe(agenda, () => chance.delay(timing.controlMs));
    this.toRank = Array.from({ length: options.size }, controlPipe);
    this.fromRank = Array.from({ length: options.size }, controlPipe);
    this.database = new Pipe(agenda, () => chance.delay(timing.storageMs));
  }

  /** Starts or resumes the job, or restarts it from a wave. `beforeEvent` is the place to inject faults. */
  async run(from?: StoredWave, beforeEvent?: () => void): Promise<Outcome> {
    const { agenda } = this.world;
    const { size, every } = this.options;
    const lastWave = Math.max(0, ...this.ledger.waves.keys());
    if (from) this.ledger.startBranch(from);
    this.outcome = undefined;
    this.dispatcher = new Dispatcher({ size, every, protocol: 'waves', lastAttempt: this.attempt, lastWave });
    this.tell({ type: 'restoreFrom', from: this.ledger.findRestorePoint() });

    for (let lastEventAtMs = agenda.nowMs; !this.outcome;) {
      if (agenda.nextAtMs === Infinity) await this.onStandstill();
      if (this.dispatcher.wakeAtMs < agenda.nextAtMs) {
        this.tick();
        if (agenda.nowMs - lastEventAtMs > HANG_MS) throw new Error('The job hangs.');
      } else {
        if (agenda.nextAtMs === Infinity) throw new Error('The job hangs.');
        beforeEvent?.();
        await this.runEvent();
        lastEventAtMs = agenda.nowMs;
      }
    }
    for (const host of this.assigned) host.alive = false;
    return this.outcome;
  }

  /** False when the rank is between two processes, so that there is nothing to kill. */
  kill(rank: number): boolean {
    const host = this.hosts[rank];
    if (!host?.alive || host !== this.assigned[rank]) return false;
    host.alive = false;
    const { attempt, dispatcher } = this;
    this.fromRank[rank].send(() => this.tell({ type: 'rankLost', rank, attempt, reason: 'was killed' }, dispatcher));
    return true;
  }

  tell(event: CoordinatorEvent, dispatcher: Dispatcher = this.dispatcher): void {
    for (const action of dispatcher.handle(event, this.world.agenda.nowMs)) this.carryOut(action, dispatcher);
  }

  private async runEvent(): Promise<void> {
    this.eventCount++;
    this.world.agenda.runNext();
    await microtasksDrained();
    // Simulated time stands still meanwhile, so that real timing cannot change the run.
    const host = this.lastRun;
    if (host?.waitsOnRealWorld) await this.options.awaitRealWorld?.(() => !host.waitsOnRealWorld);
    this.lastRun = undefined;
  }

  private async onStandstill(): Promise<void> {
    const { agenda } = this.world;
    if (this.hosts.some((host) => host.mayWaitOnRealWorld))
      await this.options.awaitRealWorld?.(() => agenda.nextAtMs < Infinity);
    if (agenda.nextAtMs < Infinity) return;
    const { currentWave } = this.dispatcher;
    if (currentWave !== undefined) this.stalledWaves.add(currentWave);
    for (const host of this.hosts) host.onStandstill();
  }

  private tick(): void {
    const { agenda } = this.world;
    agenda.nowMs = Math.max(agenda.nowMs, this.dispatcher.wakeAtMs);
    this.assigned.forEach(
      ({ alive }, rank) => alive && this.tell({ type: 'report', rank, attempt: this.attempt, report: HEARTBEAT }),
    );
    this.tell({ type: 'tick' });
  }

  private carryOut(action: CoordinatorAction, dispatcher: Dispatcher): void {
    const { ledger } = this;
    const inDatabase = (write: () => CoordinatorEvent | void): void =>
      this.database.send(() => {
        const answer = write();
        if (answer) this.tell(answer, dispatcher);
      });
    switch (action.type) {
      case 'command': {
        const host = this.assigned[action.rank];
        this.finishing ||= action.command.type === 'finish';
        return this.toRank[action.rank].send(() => host.onCommand(action.command));
      }
      case 'startAttempt':
        inDatabase(() => void (ledger.head = action.from?.wave ?? null));
        return this.startAttempt(action.attempt, action.from, dispatcher);
      case 'attemptFailed':
        return void this.failures.push(action.reason);
      case 'findRestorePoint':
        return inDatabase(() => ({ type: 'restoreFrom', from: ledger.findRestorePoint() }));
      case 'recordWave':
        return inDatabase(() => ledger.record(action.record));
      case 'commitWave':
        return inDatabase(() => {
          const { wave } = action.commit;
          if (this.world.chance.happens(this.disk.failureRate))
            return { type: 'commitFailed', wave, reason: 'the disk is full' };
          ledger.commit(action.commit);
          return { type: 'committed', wave };
        });
      case 'markDamaged':
        return inDatabase(() => void (ledger.waves.get(action.wave)!.damage = action.reason));
      case 'tidy':
        return inDatabase(() => ({ type: 'tidied' }));
      case 'end':
        return inDatabase(() => {
          if (action.outcome.status === 'succeeded') ledger.release(action.outcome.output);
          this.outcome = action.outcome;
        });
      case 'evict':
      case 'attemptRunning':
      case 'recordWarnState':
        return;
    }
  }

  private startAttempt(attempt: number, from: RestorePoint | null, dispatcher: Dispatcher): void {
    const { disk, world, options } = this;
    this.attempt = attempt;
    this.finishing = false;
    if (from && !this.ledger.waves.get(from.wave)!.commit!.exact) this.inexactRestores++;
    const hosts: SimulatedHost[] = this.toRank.map((pipe, rank) => {
      const report = (sent: RankReport): void =>
        this.fromRank[rank].send(() => this.tell({ type: 'report', rank, attempt, report: sent }, dispatcher));
      const saved = from && disk.load(from.ranks[rank]);
      const onRun = (running: SimulatedHost): void => void (this.lastRun = running);
      const host = new SimulatedHost(world, options, { rank, disk, saved, peer: (peer) => hosts[peer], report, onRun });
      pipe.send(() => {
        // Until now the old attempt has gone on, and its frames and reports are still on their way.
        if (this.hosts[rank]) this.hosts[rank].alive = false;
        this.hosts[rank] = host;
        host.report({ type: 'listening', address: '' });
      });
      return host;
    });
    this.assigned = hosts;
  }
}
