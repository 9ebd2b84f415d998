import { getEnvironmentData, isMainThread, setEnvironmentData, type Worker } from 'node:worker_threads';

// koffi aborts the whole process when a Worker is stopped while loading it; its calls afterwards are safe.
// This lock keeps the two apart. It holds LOADING, or the number of stops under way.
const LOADING = -1;
const LOCK_KEY = 'wavemark.transport.loadLock';
/** Loading takes about 10 ms. A Worker that holds the lock for this long has died with it. */
const LOAD_TIMEOUT_MS = 5000;

const lock = (getEnvironmentData(LOCK_KEY) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4));

if (isMainThread) {
  setEnvironmentData(LOCK_KEY, lock);
  // An exiting process stops its Workers too.
  process.on('exit', holdBackLoads);
}

/** Use it on the main thread in place of `worker.terminate()`, for any Worker that calls `preload` or `attachWire`. */
export async function terminateWorker(worker: Worker): Promise<void> {
  holdBackLoads();
  try {
    await worker.terminate();
  } finally {
    Atomics.sub(lock, 0, 1);
    Atomics.notify(lock, 0);
  }
}

export function withoutTermination<T>(load: () => T): T {
  if (isMainThread) return load();
  while (Atomics.compareExchange(lock, 0, 0, LOADING) !== 0) {
    const stops = awaitLoad();
    if (stops > 0) Atomics.wait(lock, 0, stops);
  }
  try {
    return load();
  } finally {
    Atomics.compareExchange(lock, 0, LOADING, 0);
    Atomics.notify(lock, 0);
  }
}

function holdBackLoads(): void {
  for (;;) {
    const stops = awaitLoad();
    if (Atomics.compareExchange(lock, 0, stops, stops + 1) === stops) return;
  }
}

/** Waits until no Worker is loading, and returns the number of stops under way. */
function awaitLoad(): number {
  for (;;) {
    const held = Atomics.load(lock, 0);
    if (held !== LOADING) return held;
    if (Atomics.wait(lock, 0, LOADING, LOAD_TIMEOUT_MS) === 'timed-out') Atomics.compareExchange(lock, 0, LOADING, 0);
  }
}
