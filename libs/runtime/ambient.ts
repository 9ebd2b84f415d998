import { AsyncLocalStorage } from 'node:async_hooks';
import type { Ambient } from '#libs/contracts';
import { RandomStream } from './random.ts';

const Stream = { module: 0, setup: 1, hooks: 2 } as const;

const recordScope = new AsyncLocalStorage<ProgramAmbient>();
let runningRecords = 0;

/** The program's own `Math.random` and clocks. */
export class ProgramAmbient implements Ambient {
  /** Turns a reading of a real clock into the one that the program sees. */
  filterClock: (actual: number) => number = (actual) => actual;
  stream: RandomStream;

  constructor(
    private readonly outside: Ambient,
    private readonly seed: number,
    private readonly rank: number,
  ) {
    this.stream = new RandomStream(seed, Stream.module);
  }

  /** A replay skips a `record`'s function, so what that does must leave no trace in the stream or the journal. */
  get insideRecord(): boolean {
    return runningRecords > 0 && recordScope.getStore() === this;
  }

  startStream(name: 'setup' | 'hooks'): void {
    this.stream = new RandomStream(this.seed, Stream[name], this.rank);
  }

  random(): number {
    return this.insideRecord ? this.outside.random() : this.stream.next();
  }

  dateNow(): number {
    return this.clock(this.outside.dateNow());
  }

  performanceNow(): number {
    return this.clock(this.outside.performanceNow());
  }

  async runRecorded(run: () => unknown): Promise<unknown> {
    runningRecords++;
    try {
      return await recordScope.run(this, run);
    } finally {
      // While it is enabled, every promise in the thread pays for it.
      if (--runningRecords === 0) recordScope.disable();
    }
  }

  private clock(actual: number): number {
    return this.insideRecord ? actual : this.filterClock(actual);
  }
}
