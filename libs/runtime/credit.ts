import { Fifo } from '#libs/comm';

/** A send waits while more than this, not counting itself, is unacknowledged on its channel. */
const WINDOW_BYTES = 2 ** 20;
const GRANT_EVERY_BYTES = WINDOW_BYTES / 4;

/** The sender's side of one channel's flow control. Byte counts run from the start of the attempt. */
export class SendCredit {
  private sentBytes = 0;
  private grantedBytes = 0;
  private lastNeededBytes = 0;
  private readonly waiting = new Fifo<{ neededBytes: number; resume: () => void }>();

  get unacknowledgedBytes(): number {
    return this.sentBytes - this.grantedBytes;
  }

  get someWaiting(): boolean {
    return this.waiting.size > 0;
  }

  /** False when the sender should wait. */
  spend(byteLength: number): boolean {
    this.lastNeededBytes = this.sentBytes - WINDOW_BYTES;
    this.sentBytes += byteLength;
    return this.lastNeededBytes <= this.grantedBytes;
  }

  /** Calls back when the latest `spend` is covered. */
  wait(resume: () => void): void {
    this.waiting.push({ neededBytes: this.lastNeededBytes, resume });
  }

  onGrant(grantedBytes: number): void {
    this.grantedBytes = grantedBytes;
    while (this.waiting.first && this.waiting.first.neededBytes <= grantedBytes) this.waiting.shift()!.resume();
  }
}

/** The receiver's side. Methods that return true ask for `grantedBytes` to be sent. */
export class ReceiveCredit {
  grantedBytes = 0;
  private arrivedBytes = 0;
  private consumedBytes = 0;

  /** True when the sender may be waiting. */
  get exhausted(): boolean {
    return this.arrivedBytes - this.grantedBytes > WINDOW_BYTES;
  }

  onArrival(byteLength: number): void {
    this.arrivedBytes += byteLength;
  }

  onConsumed(byteLength: number): boolean {
    this.consumedBytes += byteLength;
    if (this.consumedBytes - this.grantedBytes < GRANT_EVERY_BYTES) return false;
    this.grantedBytes = this.consumedBytes;
    return true;
  }

  /** A blocked receiver may be waiting for a message that is still behind these, so it takes them all on. */
  onBlocked(): boolean {
    if (!this.exhausted) return false;
    this.grantedBytes = this.arrivedBytes;
    return true;
  }
}

const FIRST_ALLOWANCE_BYTES = 64 * 2 ** 20;
const LAST_ALLOWANCE_BYTES = 2 ** 30;

/**
 * How much a blocked rank takes on that it has not consumed. Without a bound, the middle of a pipeline would soak up
 * all that its slow last stage cannot take. With a fixed one, ranks that all send before they receive would deadlock.
 * So it doubles when a wait drags on, each time after twice as long.
 */
export class Allowance {
  bytes = FIRST_ALLOWANCE_BYTES;
  private longWaits = 0;
  private waitId = -1;

  get canGrow(): boolean {
    return this.bytes < LAST_ALLOWANCE_BYTES;
  }

  /** `waitId` stays the same for as long as the program gets nowhere. */
  onLongWait(waitId: number): void {
    this.longWaits = waitId === this.waitId ? this.longWaits + 1 : 1;
    this.waitId = waitId;
    if (this.longWaits * FIRST_ALLOWANCE_BYTES >= this.bytes) this.bytes *= 2;
  }
}
