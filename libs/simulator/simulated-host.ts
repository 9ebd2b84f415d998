import type { Ambient, RankCommand, RankReport, RuntimeCommand } from '#libs/contracts';
import { ProgramAmbient, Rank, type Host, type ProtocolFactory, type SavedRank } from '#libs/runtime';
import type { Program } from '#libs/sdk';
import { SimulatedWaveStore, type Disk } from './disk.ts';
import { SimulatedWire } from './network.ts';
import type { World } from './world.ts';

/** 2030-01-01, when every simulated job starts. */
const EPOCH_MS = 1_893_456_000_000;
/** Reading a clock takes time, or a loop that waits on one would never end. */
const CLOCK_READ_MS = 0.01;

/** What a simulated program can reach of the world, apart from its hooks' context. */
export interface Surroundings {
  readonly ambient: Ambient;
  /** Chance that nothing records or replays. */
  readonly unrecordedRandom: () => number;
  /** A timer in simulated time. */
  readonly sleep: (delayMs: number) => Promise<void>;
}

export interface JobDescription {
  readonly size: number;
  readonly seed: number;
  /** In the codec's JSON spelling. */
  readonly args: string;
  readonly protocol: ProtocolFactory;
  /** Called for each rank in each attempt, as a bundle is imported into each new Worker. */
  readonly loadProgram: (surroundings: Surroundings) => Program;
  /** Ranks say that they are still as soon as they are, rather than when nothing else is left to happen. */
  readonly eagerStillness: boolean;
}

export interface HostPlacement {
  readonly rank: number;
  readonly disk: Disk;
  /** Undefined when the rank's image is lost. */
  readonly saved: SavedRank | null | undefined;
  readonly peer: (rank: number) => SimulatedHost;
  readonly report: (report: RankReport) => void;
  /** The program is about to run. */
  readonly onRun: (host: SimulatedHost) => void;
}

/** One rank's daemon in one attempt, around the real runtime. */
export class SimulatedHost implements Host {
  alive = true;
  readonly hasOwnCore = false;
  readonly wire: SimulatedWire;
  readonly store: SimulatedWaveStore;
  readonly outside: Ambient;
  readonly traffic: Float64Array;
  private rank: Rank | undefined;
  private readonly commands: RuntimeCommand[] = [];
  private readonly turnMs: number;
  private position = { step: 0, stepping: true };
  private clockSkewMs = 0;
  private pollScheduled = false;
  private asleep = false;
  /** Timers and yields that will resume the program. */
  private pendingWakeUps = 0;

  constructor(
    private readonly world: World,
    private readonly job: JobDescription,
    private readonly placement: HostPlacement,
  ) {
    const { agenda, chance, timing } = world;
    const wireOf = (peer: number): SimulatedWire => placement.peer(peer).wire;
    this.wire = new SimulatedWire(world, placement.rank, wireOf, () => this.wake());
    this.store = new SimulatedWaveStore(world, placement.disk, (report) => this.report(report));
    this.traffic = new Float64Array(2 * job.size);
    this.turnMs = timing.turnMs * chance.pick([0.2, 1, 1, 5]);
    const performanceNow = (): number => agenda.nowMs + (this.clockSkewMs += CLOCK_READ_MS);
    const dateNow = (): number => EPOCH_MS + Math.floor(performanceNow());
    this.outside = { random: () => chance.fraction(), dateNow, performanceNow };
  }

  /** True when the program waits for a real timer or real I/O. */
  get waitsOnRealWorld(): boolean {
    return this.alive && !this.pollScheduled && this.pendingWakeUps === 0 && this.rank?.waitsOnlyOutside === true;
  }

  /** True when the program is in a hook, where a real timer or real I/O may be pending besides its calls. */
  get mayWaitOnRealWorld(): boolean {
    return this.alive && this.rank?.inProgram === true;
  }

  onCommand(command: RankCommand): void {
    if (!this.alive) return;
    if (command.type === 'connect')
      return this.later(this.world.chance.delay(this.world.timing.storageMs), () => this.start());
    this.commands.push(command);
    this.wake();
    if (command.type === 'warn') this.report({ type: 'warned', wave: command.wave, ...this.position });
  }

  /** Nothing is left to happen, in the simulation or in the real world. */
  onStandstill(): void {
    if (!this.alive) return;
    if (this.rank?.onLongWait()) this.drive();
    else this.rank?.reportIfStill(true);
  }

  nextCommand(): RuntimeCommand | undefined {
    return this.commands.shift();
  }

  report(report: RankReport): void {
    if (this.alive) this.placement.report(report);
  }

  publishPosition(step: number, stepping: boolean): void {
    this.position = { step, stepping };
  }

  publishProgress(): void {}

  publishGauge(): void {}

  describeError(error: unknown): string {
    return error instanceof Error ? String(error.stack) : String(error);
  }

  drive(): void {
    if (this.pollScheduled) return;
    this.pollScheduled = true;
    this.later(this.world.chance.delay(this.turnMs / 10), () => this.poll());
  }

  shouldYield(): boolean {
    return true;
  }

  yield(): Promise<void> {
    return this.sleep(this.world.chance.delay(this.turnMs));
  }

  private sleep(delayMs: number): Promise<void> {
    this.pendingWakeUps++;
    return new Promise((resolve) => {
      this.later(delayMs, () => {
        this.pendingWakeUps--;
        resolve();
      });
    });
  }

  private later(delayMs: number, run: () => void): void {
    this.world.agenda.after(delayMs, () => {
      if (!this.alive) return;
      this.placement.onRun(this);
      run();
    });
  }

  private start(): void {
    const { rank, saved } = this.placement;
    const { size, seed, args, protocol, loadProgram } = this.job;
    if (saved === undefined)
      return this.report({ type: 'failed', kind: 'damaged', step: 0, work: 0, message: 'its image is lost' });
    const ambient = new ProgramAmbient(this.outside, seed, rank);
    const program = loadProgram({
      ambient,
      unrecordedRandom: () => this.outside.random(),
      sleep: (delayMs) => this.sleep(delayMs),
    });
    this.rank = new Rank({ rank, size, program, args, protocol, ambient, host: this });
    this.rank.start(saved);
  }

  private wake(): void {
    if (this.asleep) this.drive();
  }

  private poll(): void {
    this.pollScheduled = false;
    const result = this.rank!.poll();
    this.asleep = result === 'blocked' || result === 'listening';
    if (result === 'resumed') this.drive();
    else if (this.asleep && this.job.eagerStillness) this.rank!.reportIfStill(this.pendingWakeUps === 0);
  }
}
