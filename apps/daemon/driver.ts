import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import type { PollResult, Rank } from '#libs/runtime';
import type { WorkerWire } from '#libs/transport';
import type { Board } from './board.ts';

/** Longer than it takes to wake a peer, or two ranks that have each dozed off once would go on doing so in turn. */
const SPIN_MS = 0.2;
/** After these, each poll offers the core to others, in case the sender is waiting for it. */
const BARE_POLLS = 16;
const NAP_MS = 1;
const YIELD_EVERY_MS = 1;
/** A wait this long is worth showing, and worth checking for a deadlock. */
const LONG_WAIT_MS = 100;

const resolved = Promise.resolve();

/** Polls a rank on the Worker's thread. A wait spins briefly, then blocks briefly, then sleeps in the event loop. */
export class Driver {
  private rank: Rank = undefined as never;
  private scheduled = false;
  private yieldAtMs = 0;
  /** The latest reading of the clock. Another at the end of a wait would add to every message's latency. */
  private nowMs = 0;
  private resting = false;
  private waitIsShown = false;
  /** Until this fires it keeps the thread alive, so `beforeExit` comes only after a long wait. */
  private readonly longWait = setTimeout(() => this.onLongWait(), LONG_WAIT_MS);
  private readonly keepAlive = setInterval(() => {}, 2 ** 30).unref();

  /** `crowded`: there are more busy threads than cores, so a spin would keep the sender from running. */
  constructor(
    private readonly wire: WorkerWire,
    private readonly board: Board,
    readonly crowded: boolean,
    private readonly showWait: (calls: string | null) => void,
  ) {}

  attach(rank: Rank): void {
    this.rank = rank;
    // Nothing of ours holds the event loop open now, so this means that nothing of the program's does either.
    process.on('beforeExit', () => {
      this.resting = true;
      this.keepAlive.ref();
      rank.reportIfStill(true);
    });
  }

  readonly drive = (): void => {
    if (this.scheduled) return;
    this.scheduled = true;
    void resolved.then(this.queueTick);
  };

  shouldYield(): boolean {
    return performance.now() >= this.yieldAtMs;
  }

  async yield(): Promise<void> {
    await nextLoopTurn();
    this.yieldAtMs = performance.now() + YIELD_EVERY_MS;
  }

  /** A tick that is queued from a microtask runs after all microtasks, which is when the program can go no further. */
  private readonly queueTick = (): void => process.nextTick(this.run);

  private readonly runAfterLoopTurn = (): void => {
    this.yieldAtMs = performance.now() + YIELD_EVERY_MS;
    this.run();
  };

  private readonly onWake = (): void => {
    this.yieldAtMs = performance.now() + YIELD_EVERY_MS;
    this.drive();
  };

  private readonly run = (): void => {
    this.nowMs = performance.now();
    if (this.nowMs >= this.yieldAtMs) return void setImmediate(this.runAfterLoopTurn);
    this.scheduled = false;
    let result = this.rank.poll();
    if (result === 'blocked') result = this.spin();
    if (result !== 'blocked') this.board.endWait(this.nowMs);
    if (this.resting) this.stopResting(result);
    if (result === 'resumed' || (result === 'blocked' && this.wire.nap(NAP_MS))) this.drive();
    else this.rest(result);
  };

  private spin(): PollResult {
    const untilMs = this.nowMs + SPIN_MS;
    this.board.beginWait(this.nowMs);
    for (let polls = this.crowded ? BARE_POLLS : 0; ; polls++) {
      if (polls >= BARE_POLLS) {
        this.wire.yieldCpu();
        this.nowMs = performance.now();
      }
      const result = this.rank.poll();
      if (result !== 'blocked' || this.nowMs >= untilMs) return result;
    }
  }

  private rest(result: PollResult): void {
    this.resting = true;
    this.longWait.refresh();
    if (result === 'free') return;
    this.wire.sleep(this.onWake);
    this.rank.reportIfStill(false);
  }

  private stopResting(result: PollResult): void {
    this.resting = false;
    this.keepAlive.unref();
    if (!this.waitIsShown || result !== 'resumed') return;
    this.waitIsShown = false;
    this.showWait(null);
  }

  private onLongWait(): void {
    if (this.resting && this.rank.onLongWait()) return this.drive();
    const calls = this.resting ? this.rank.waitingFor : null;
    if (calls === null) return;
    this.waitIsShown = true;
    this.showWait(calls);
  }
}
