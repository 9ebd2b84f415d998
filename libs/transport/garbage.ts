const TOLERATED_BYTES = 32 * 2 ** 20;
/** Well over the 64 MiB of new external memory at which V8 starts a collection. */
const BALLAST_BYTES = 256 * 2 ** 20;
/** Time for callbacks that still hold the rings to finish. */
const SETTLE_MS = 100;

let garbageBytes = 0;

/**
 * Records that this thread has let go of a SharedArrayBuffer. V8 does not count those towards a collection, so a quiet
 * thread would hold them for good. It does count an ordinary buffer, which takes no memory while it is untouched.
 */
export function noteGarbage(byteLength: number): void {
  garbageBytes += byteLength;
  if (garbageBytes < TOLERATED_BYTES) return;
  garbageBytes = 0;
  setTimeout(() => Buffer.allocUnsafeSlow(BALLAST_BYTES), SETTLE_MS).unref();
}
