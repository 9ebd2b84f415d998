import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Write, WriteOutcome } from './writes.ts';

/** How long a write that is in no hurry waits for another to share a sync with. */
const LINGER_MS = 50;

interface Pending {
  write: Write;
  sentAtMs: number;
  readonly done: Promise<unknown>;
  readonly settle: (outcome: WriteOutcome) => void;
}

function pend(write: Write): Pending {
  let settle!: Pending['settle'];
  const done = new Promise((resolve, reject): void => {
    settle = (outcome): void =>
      'result' in outcome
        ? resolve(outcome.result)
        : reject(new Error(`The database could not be written: ${outcome.failure}.`));
  });
  return { write, sentAtMs: 0, done, settle };
}

/** The event loop's end of the writing thread. Writes take effect in the order given. */
export class Writer {
  onWritten: ((durationMs: number) => void) | undefined;
  private readonly queued = new Map<string | symbol, Pending>();
  private sent: Pending[] = [];
  private timer: NodeJS.Timeout | undefined;
  private stoppedBecause: string | undefined;

  private constructor(private readonly worker: Worker) {
    worker.on('message', (outcomes: WriteOutcome[]): void => {
      this.onWritten?.(performance.now() - this.sent[0].sentAtMs);
      this.sent.splice(0, outcomes.length).forEach(({ settle }, index): void => settle(outcomes[index]));
    });
    worker.on('error', ({ message }): void => this.stop(message));
  }

  /** Resolves once the database is migrated. */
  static async start(path: string): Promise<Writer> {
    const entry = createRequire(import.meta.url).resolve('#bin/database-writer');
    const worker = new Worker(entry, { workerData: path, execArgv: [] });
    await once(worker, 'message');
    return new Writer(worker);
  }

  now(write: Write): Promise<unknown> {
    const done = this.soon(write);
    queueMicrotask(this.send);
    return done;
  }

  /** A write that is still queued under the same key is replaced. */
  soon(write: Write, key: string | symbol = Symbol()): Promise<unknown> {
    const pending = this.queued.get(key) ?? pend(write);
    pending.write = write;
    this.queued.set(key, pending);
    this.timer ??= setTimeout(this.send, LINGER_MS);
    return pending.done;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.now({ name: 'flush', input: null })]);
    if (this.stoppedBecause !== undefined) return;
    this.stoppedBecause = 'it is closed';
    await Promise.allSettled(this.sent.map(({ done }): Promise<unknown> => done));
    this.worker.postMessage('close');
    await once(this.worker, 'exit');
  }

  private readonly send = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    const batch = [...this.queued.values()];
    this.queued.clear();
    const failure = this.stoppedBecause;
    if (failure !== undefined) return batch.forEach(({ settle }): void => settle({ failure }));
    if (batch.length === 0) return;
    batch[0].sentAtMs = performance.now();
    this.sent = this.sent.concat(batch);
    this.worker.postMessage(batch.map(({ write }): Write => write));
  };

  private stop(failure: string): void {
    this.stoppedBecause = failure;
    for (const { settle } of this.sent.splice(0)) settle({ failure });
  }
}
