import type { Frame, Slot } from '#libs/contracts';
import type { Inbox } from './inbox.ts';
import { AWAKE, NAPPING, SLEEPING, type Mailbox } from './mailbox.ts';
import type { Outbox } from './outbox.ts';
import type { WorkerWire } from './types.ts';

/** How a Worker waits. Both kinds of wait may end without a reason. */
export interface Bell {
  /** Blocks until the bell rings, for `timeoutMs` at most. */
  wait(timeoutMs: number): void;
  /** Reports rings through the event loop, without keeping it alive. */
  listen(onRing: () => void): void;
  yieldCpu(): void;
}

/** The Worker's side of either transport: they differ only in where rings and bells come from. */
export class RingWire implements WorkerWire {
  private readonly mailbox: Mailbox;
  private onWake: (() => void) | undefined;
  private wakeScheduled = false;

  constructor(
    private readonly inbox: Inbox,
    private readonly outbox: Outbox,
    private readonly bell: Bell,
  ) {
    this.mailbox = inbox.mailbox;
    bell.listen(() => {
      if (this.mailbox.state() === AWAKE) this.endSleep();
    });
  }

  reserve(peer: number, byteLength: number): Slot {
    return this.outbox.reserve(peer, byteLength);
  }

  commit(): void {
    this.outbox.commit();
  }

  poll(): Frame | undefined {
    return this.inbox.poll();
  }

  yieldCpu(): void {
    this.bell.yieldCpu();
  }

  nap(timeoutMs: number): boolean {
    const sleepWasRung = this.onWake !== undefined && this.mailbox.state() === AWAKE;
    const woken = this.hasNews() || this.block(timeoutMs);
    if (woken) this.mailbox.clearWake();
    // The nap has used the sleep word, and perhaps the ring or the wake request, that an armed sleep relies on.
    if (this.onWake === undefined) this.mailbox.setState(AWAKE);
    else if (woken || sleepWasRung) this.endSleepSoon();
    else this.armSleep();
    return woken;
  }

  sleep(onWake: () => void): void {
    this.onWake = onWake;
    this.armSleep();
  }

  private hasNews(): boolean {
    return this.inbox.hasFrame() || this.mailbox.wakeRequested();
  }

  private block(timeoutMs: number): boolean {
    const deadlineMs = performance.now() + timeoutMs;
    for (let leftMs = timeoutMs; leftMs > 0; leftMs = deadlineMs - performance.now()) {
      this.mailbox.setState(NAPPING);
      if (this.hasNews()) return true;
      this.bell.wait(leftMs);
      if (this.hasNews()) return true;
    }
    return false;
  }

  private armSleep(): void {
    this.mailbox.setState(SLEEPING);
    if (this.hasNews()) this.endSleepSoon();
  }

  private endSleepSoon(): void {
    this.mailbox.setState(AWAKE);
    if (this.wakeScheduled) return;
    this.wakeScheduled = true;
    setImmediate(() => {
      this.wakeScheduled = false;
      this.endSleep();
    });
  }

  private endSleep(): void {
    const onWake = this.onWake;
    if (onWake === undefined) return;
    this.onWake = undefined;
    this.mailbox.setState(AWAKE);
    this.mailbox.clearWake();
    onWake();
  }
}
