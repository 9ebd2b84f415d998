import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { regionOf } from '#libs/codec';
import type { Region } from '#libs/contracts';
import { noteGarbage } from './garbage.ts';
import { Inbox } from './inbox.ts';
import { AWAKE, Mailbox, mailboxBytes, NAPPING } from './mailbox.ts';
import type { Route } from './outbox.ts';
import type { ThreadEnd } from './types.ts';

interface PostedRing {
  readonly peer: number;
  readonly buffer: SharedArrayBuffer;
}

export function createThreadEnds(size: number): [ThreadEnd, ThreadEnd] {
  const first = new SharedArrayBuffer(mailboxBytes(size));
  const second = new SharedArrayBuffer(mailboxBytes(size));
  const rings = new MessageChannel();
  const bells = new MessageChannel();
  return [
    { ownMailbox: first, otherMailbox: second, ringPort: rings.port1, bellPort: bells.port1 },
    { ownMailbox: second, otherMailbox: first, ringPort: rings.port2, bellPort: bells.port2 },
  ];
}

/** Rings between two threads of one process: one each way for every peer whose frames the service thread relays. */
export class ThreadLink {
  readonly inbox: Inbox;
  private readonly other: Mailbox;
  private readonly arrived: PostedRing[] = [];
  private readonly ringBytes = new Map<string, number>();

  constructor(
    private readonly end: ThreadEnd,
    size: number,
  ) {
    this.other = new Mailbox(end.otherMailbox);
    this.inbox = new Inbox(new Mailbox(end.ownMailbox), size, (peer) => ({ next: (): Region => this.takeRing(peer) }));
  }

  routeFor(peer: number): Route {
    return {
      mailbox: this.other,
      sender: peer,
      rings: { next: (byteLength: number): Region => this.postRing(peer, byteLength) },
      ringBell: (state: number): void => this.ringBell(state),
    };
  }

  listen(onRing: () => void): void {
    this.end.bellPort.on('message', onRing).unref();
  }

  wakeOther(): void {
    this.other.requestWake();
    const state = this.other.rouse();
    if (state !== AWAKE) this.ringBell(state);
  }

  close(): void {
    for (const byteLength of this.ringBytes.values()) noteGarbage(byteLength);
    this.end.ringPort.close();
    this.end.bellPort.close();
  }

  private ringBell(state: number): void {
    if (state === NAPPING) this.other.notify();
    else this.end.bellPort.postMessage(0);
  }

  private postRing(peer: number, byteLength: number): Region {
    const buffer = new SharedArrayBuffer(byteLength);
    this.end.ringPort.postMessage({ peer, buffer } satisfies PostedRing);
    return this.moveTo(`to ${peer}`, buffer);
  }

  /** A ring is posted before anything points to it, so it is there when the reader asks. */
  private takeRing(peer: number): Region {
    for (let posted; (posted = receiveMessageOnPort(this.end.ringPort));) {
      this.arrived.push(posted.message as PostedRing);
    }
    const index = this.arrived.findIndex((ring) => ring.peer === peer);
    if (index < 0) throw new Error(`the ring for rank ${peer} is missing: the transport was closed while in use`);
    return this.moveTo(`from ${peer}`, this.arrived.splice(index, 1)[0].buffer);
  }

  private moveTo(channel: string, ring: SharedArrayBuffer): Region {
    noteGarbage(this.ringBytes.get(channel) ?? 0);
    this.ringBytes.set(channel, ring.byteLength);
    return regionOf(ring);
  }
}
