import { AsyncLocalStorage } from 'node:async_hooks';
import type { Ambient } from '#libs/contracts';
import { RandomStream } from './random.ts';

const Stream = { module: 0, setup: 1, hooks: 2 } as const;

/** A socket that a record opened keeps its scope for ever, hence the flag. */
const recordScope = new AsyncLocalStorage<{ running: boolean }>();
let runningRecords = 0;

/** The program's own `Math.random` and clocks. */
export class ProgramAmbient implements Ambient {
  /** Turns a reading of a real clock into the one that a hook sees. */
  filterClock: (actual: number) => number = (actual) => actual;
  stream: RandomStream;
  /** True in every hook but `setup`. */
  inHook = false;
  private settingUp = true;
  private inBackground = false;

  constructor(
    private readonly outside: Ambient,
    private readonly seed: number,
    private readonly rank: number,
  ) {
    this.stream = new RandomStream(seed, Stream.module);
  }

  get insideRecord(): boolean {
    return runningRecords > 0 && recordScope.getStore()?.running === true;
  }

  /** True for code that a replay runs again just so. Any other must leave no trace in the stream or the journal. */
  get isReplayed(): boolean {
    return this.inHook && !this.inBackground && !this.insideRecord;
  }

  startStream(name: 'setup' | 'hooks'): void {
    this.settingUp = name === 'setup';
    this.stream = new RandomStream(this.seed, Stream[name], this.rank);
  }

  random(): number {
    return this.isReplayed || (this.settingUp && !this.inBackground) ? this.stream.next() : this.outside.random();
  }

  dateNow(): number {
    return this.clock(this.outside.dateNow());
  }

  performanceNow(): number {
    return this.clock(this.outside.performanceNow());
  }

  /** For a callback that fires whenever it likes, perhaps while a hook awaits something. */
  runInBackground(run: () => void): void {
    this.inBackground = true;
    try {
      run();
    } finally {
      this.inBackground = false;
    }
  }

  async runRecorded(run: () => unknown): Promise<unknown> {
    const scope = { running: true };
    runningRecords++;
    try {
      return await recordScope.run(scope, run);
    } finally {
      scope.running = false;
      // While it is enabled, every promise in the thread pays for it.
      if (--runningRecords === 0) recordScope.disable();
    }
  }

  private clock(actual: number): number {
    return this.isReplayed ? this.filterClock(actual) : actual;
  }
}
