import { createRequire } from 'node:module';
import { totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { terminateWorker } from '#libs/transport';

/** Later rather than at once, so that warming up does not compete with the recovery that used the last one. */
const WARM_UP_DELAY_MS = 200;
const TERMINATE_TIMEOUT_MS = 1000;

/** Ends this daemon and all that its program started. Between two attempts, the agent then puts another in its place. */
export function endProcessGroup(): void {
  process.kill(-process.pid, 'SIGKILL');
}

function startWorker(): Worker {
  return new Worker(createRequire(import.meta.url).resolve('#bin/worker'), {
    // The Worker writes to the descriptors itself, and Node's own streams would make them non-blocking.
    stdout: true,
    stderr: true,
    resourceLimits: { maxOldGenerationSizeMb: Math.floor(totalmem() / 2 ** 20) },
  });
}

/** Each attempt gets a fresh Worker, so that no timer or module variable outlives a rollback. */
export class Workers {
  private warm: Worker | undefined = startWorker();

  take(): Worker {
    const worker = this.warm ?? startWorker();
    this.warm = undefined;
    return worker;
  }

  warmUpSoon(): void {
    setTimeout(() => (this.warm ??= startWorker()), WARM_UP_DELAY_MS);
  }

  /** A Worker that is stuck in a native call can only be ended with its process. */
  async end(worker: Worker): Promise<void> {
    const timeout = setTimeout(endProcessGroup, TERMINATE_TIMEOUT_MS);
    await terminateWorker(worker);
    clearTimeout(timeout);
  }
}
