import type { Frame } from '#libs/contracts';
import type { Mailbox } from './mailbox.ts';
import { RingReader, type RingSource } from './ring.ts';

/** The reading ends of the channels that were announced in one mailbox. */
export class Inbox {
  private readonly active: RingReader[] = [];
  private readonly unheard: Set<number>;
  private senderCount = 0;
  private turn = 0;

  constructor(
    readonly mailbox: Mailbox,
    size: number,
    private readonly ringsFrom: (peer: number) => RingSource,
  ) {
    this.unheard = new Set(Array(size).keys());
  }

  readers(): readonly RingReader[] {
    const senderCount = this.mailbox.senderCount();
    if (senderCount !== this.senderCount) this.admitSenders(senderCount);
    return this.active;
  }

  hasFrame(): boolean {
    for (const reader of this.readers()) if (reader.hasFrame()) return true;
    return false;
  }

  poll(): Frame | undefined {
    const readers = this.mailbox.senderCountHint() === this.senderCount ? this.active : this.readers();
    let turn = this.turn;
    for (let left = readers.length; left > 0; left--) {
      const reader = readers[turn];
      if (++turn === readers.length) turn = 0;
      if (reader.hasFrame()) {
        this.turn = turn;
        return reader.take();
      }
    }
    return undefined;
  }

  private admitSenders(senderCount: number): void {
    for (const peer of this.unheard) {
      if (!this.mailbox.hasAnnounced(peer)) continue;
      this.active.push(new RingReader(peer, this.ringsFrom(peer)));
      this.unheard.delete(peer);
    }
    this.senderCount = senderCount;
  }
}
