import { setImmediate as nextLoopTurn, setTimeout as sleep } from 'node:timers/promises';

/** Some work, such as hashing in the thread pool, is pending without showing among the active resources. */
const GRACE_MS = 200;
const EAGER_TURNS = 20;

/** Gives a way to wait for the timers and I/O that a simulated program starts, and only for those. */
export function watchRealWorld(): (done: () => boolean) => Promise<void> {
  const baseline = process.getActiveResourcesInfo().length;
  return async (done) => {
    for (let turns = 0; turns < EAGER_TURNS && !done(); turns++) await nextLoopTurn();
    for (let quietMs = 0; quietMs < GRACE_MS && !done(); quietMs++) {
      await sleep(1);
      // The timer that has just fired still counts.
      if (process.getActiveResourcesInfo().length > baseline + 1) quietMs = 0;
    }
  };
}
