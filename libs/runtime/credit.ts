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
