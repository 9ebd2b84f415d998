import { Codec } from '#libs/codec';
import { alignUp, allocate, CommError, Message, type Link } from '#libs/comm';
import type { Frame, Tag, Wire } from '#libs/contracts';
import type { Protocol } from '#libs/protocol';
import { Allowance, ReceiveCredit, SendCredit } from './credit.ts';
import { Failure } from './failure.ts';
import { FrameKind, HEADER_BYTES, NUMBER_FIELD, Word } from './frames.ts';
import type { Host } from './host.ts';

const GIB = 2 ** 30;
const MESSAGE_LIMIT_BYTES = GIB;
const BACKLOG_LIMIT_BYTES = 2 * GIB;
/** Roughly what a waiting message costs in memory besides its frame. */
const MESSAGE_OVERHEAD_BYTES = 128;
/** About two microseconds. */
const SPIN_POLLS = 100;
const MOST_SKIPPED_SPINS = 64;

export interface ChannelOwner {
  readonly protocol: Protocol<Message>;
  readonly refusal: string | undefined;
  deliver(message: Message): void;
  fail(failure: Failure): void;
}

class Channel {
  sent = 0;
  arrived = 0;
  inUse = false;
  readonly sendCredit = new SendCredit();
  readonly receiveCredit = new ReceiveCredit();
}

/** Turns messages into frames and back: numbering, stamps and flow control. */
export class Channels implements Link {
  /** Markers are left out of both counts, because they never let a program move. */
  framesSent = 0;
  framesArrived = 0;
  /** The peers, this rank included, that have been sent a message in this attempt. */
  readonly peersSentTo: number[] = [];
  readonly allowance = new Allowance();
  private readonly wire: Wire;
  private readonly traffic: Float64Array;
  private readonly channels: (Channel | undefined)[];
  private readonly tagCodec = new Codec();
  private readonly spins: boolean;
  private framesSentAtSpin = 0;
  private spinsToSkip = 0;
  private skipsAfterMiss = 1;
  private someExhausted = false;
  private backlogBytes = 0;

  constructor(
    private readonly rank: number,
    size: number,
    { wire, traffic, hasOwnCore }: Pick<Host, 'wire' | 'traffic' | 'hasOwnCore'>,
    private readonly codec: Codec,
    private readonly owner: ChannelOwner,
  ) {
    this.wire = wire;
    this.spins = hasOwnCore;
    this.traffic = traffic;
    this.channels = Array.from({ length: size });
  }

  get refusal(): string | undefined {
    return this.owner.refusal;
  }

  /** By peer, how many messages have been numbered in each direction. */
  counts(direction: 'sent' | 'arrived'): number[] {
    return this.channels.map((channel) => channel?.[direction] ?? 0);
  }

  setCounts(direction: 'sent' | 'arrived', counts: readonly number[]): void {
    counts.forEach((count, peer) => count > 0 && (this.channel(peer)[direction] = count));
  }

  transmit(peer: number, context: number, tag: Tag, signature: number, length: number, value: unknown): boolean {
    const channel = this.channel(peer);
    const payloadBytes = this.codec.prepare(value, 'message');
    if (payloadBytes > MESSAGE_LIMIT_BYTES || channel.sendCredit.unacknowledgedBytes > BACKLOG_LIMIT_BYTES) {
      throw refuseSend(peer, payloadBytes);
    }
    if (!channel.inUse) {
      channel.inUse = true;
      this.peersSentTo.push(peer);
    }
    const tagBytes = typeof tag === 'string' ? this.tagCodec.prepare(tag, 'tag') : 0;
    const payloadAt = HEADER_BYTES + alignUp(tagBytes);
    const frameBytes = payloadAt + payloadBytes;
    const { region, offset } = peer === this.rank ? allocate(frameBytes) : this.wire.reserve(peer, frameBytes);

    const { words, doubles } = region;
    const at = offset >>> 2;
    words[at + Word.kind] = tagBytes > 0 ? FrameKind.stringTag : FrameKind.numberTag;
    words[at + Word.stamp] = this.owner.protocol.stamp;
    words[at + Word.sequence] = channel.sent++;
    words[at + Word.context] = context;
    words[at + Word.signature] = signature;
    words[at + Word.length] = length;
    doubles[(offset >>> 3) + NUMBER_FIELD] = typeof tag === 'string' ? tagBytes : tag;
    if (tagBytes > 0) this.tagCodec.write(region, offset + HEADER_BYTES);
    this.codec.write(region, offset + payloadAt);

    this.framesSent++;
    this.traffic[2 * peer]++;
    this.traffic[2 * peer + 1] += payloadBytes;
    if (peer === this.rank) {
      const message = this.read({ source: peer, region, offset, byteLength: frameBytes });
      if (message) this.owner.deliver(message);
      return true;
    }
    this.wire.commit();
    return channel.sendCredit.spend(frameBytes + MESSAGE_OVERHEAD_BYTES);
  }

  awaitCredit(peer: number, resume: () => void): void {
    this.channel(peer).sendCredit.wait(resume);
  }

  describeBackPressure(): string | null {
    const peer = this.channels.findIndex((channel) => channel?.sendCredit.someWaiting);
    return peer < 0 ? null : `send(to ${peer}), for the receiver to catch up`;
  }

  sendMarker(peer: number, wave: number): void {
    if (peer === this.rank) this.owner.protocol.onMarker(peer, wave);
    else this.sendNotice(peer, FrameKind.marker, wave);
  }

  nextMessage(): Message | undefined {
    for (let frame = this.wire.poll(); frame; frame = this.wire.poll()) {
      const message = this.read(frame);
      if (message) return message;
    }
    return undefined;
  }

  /**
   * An answer that comes during the call spares it the whole business of waiting. A spin is wasted on a program that
   * posts its receive before it sends the question, so each miss doubles the number of calls that go without.
   */
  expectMessage(): Message | undefined {
    let message = this.nextMessage();
    if (message || !this.spins) return message;
    // A rank that has asked nothing is reading a stream, and to hover over its ring would only slow the sender down.
    if (this.framesSent === this.framesSentAtSpin || this.spinsToSkip-- > 0) return undefined;
    this.framesSentAtSpin = this.framesSent;
    for (let polls = 0; polls < SPIN_POLLS && !message; polls++) message = this.nextMessage();
    this.spinsToSkip = message ? 0 : this.skipsAfterMiss;
    this.skipsAfterMiss = message ? 1 : Math.min(2 * this.skipsAfterMiss, MOST_SKIPPED_SPINS);
    return message;
  }

  onConsumed(message: Message): void {
    this.owner.protocol.onDelivery(message);
    this.refund(message);
  }

  onProbed(message: Message): void {
    this.owner.protocol.onProbe(message);
  }

  onEmptyProbe(): void {
    if (this.someExhausted) this.grantAllThatArrived();
  }

  onBlocked(): void {
    if (this.someExhausted && this.backlogBytes < this.allowance.bytes) this.grantAllThatArrived();
  }

  /** True when a blocked rank is holding senders back, and would take on more if its wait went on. */
  get mayRelent(): boolean {
    return this.someExhausted && this.allowance.canGrow;
  }

  failJob(reason: string): void {
    this.owner.fail(new Failure('fatal', reason));
  }

  private onNotice(source: number, kind: number, number: number): void {
    if (kind === FrameKind.marker) return this.owner.protocol.onMarker(source, number);
    this.framesArrived++;
    this.channel(source).sendCredit.onGrant(number);
  }

  /** Undefined for a frame that is not for the program. */
  private read({ source, region, offset, byteLength }: Frame): Message | undefined {
    const { words, doubles } = region;
    const at = offset >>> 2;
    const kind = words[at + Word.kind];
    const number = doubles[(offset >>> 3) + NUMBER_FIELD];
    if (kind === FrameKind.marker || kind === FrameKind.credit) {
      this.onNotice(source, kind, number);
      return undefined;
    }

    this.framesArrived++;
    const channel = this.channel(source);
    const sequence = channel.arrived++;
    if (words[at + Word.sequence] !== (sequence | 0)) {
      this.owner.fail(new Failure('broken', `message ${sequence} from rank ${source} is missing from its channel`));
      return undefined;
    }
    const hasStringTag = kind === FrameKind.stringTag;
    const payloadAt = hasStringTag ? HEADER_BYTES + alignUp(number) : HEADER_BYTES;
    const message = new Message(
      words[at + Word.context],
      source,
      hasStringTag ? (this.tagCodec.decode(region, offset + HEADER_BYTES, number) as string) : compact(number),
      words[at + Word.signature],
      words[at + Word.length],
      sequence,
      words[at + Word.stamp],
      region,
      offset + payloadAt,
      byteLength - payloadAt,
      source === this.rank,
    );
    this.charge(channel, message, byteLength + MESSAGE_OVERHEAD_BYTES);
    if (this.owner.protocol.onArrival(message)) return message;
    this.refund(message);
    return undefined;
  }

  private grantAllThatArrived(): void {
    this.someExhausted = false;
    this.channels.forEach(
      (channel, peer) => peer !== this.rank && channel?.receiveCredit.onBlocked() && this.grant(peer),
    );
  }

  private channel(peer: number): Channel {
    return (this.channels[peer] ??= new Channel());
  }

  private charge({ receiveCredit }: Channel, message: Message, creditBytes: number): void {
    message.creditBytes = creditBytes;
    receiveCredit.onArrival(creditBytes);
    this.someExhausted ||= receiveCredit.exhausted;
    if ((this.backlogBytes += creditBytes) <= BACKLOG_LIMIT_BYTES) return;
    this.failJob(
      `More than ${BACKLOG_LIMIT_BYTES / GIB} GiB of messages have arrived that nothing receives, the latest from ` +
        `rank ${message.source}. Receive them sooner, or send them later.`,
    );
  }

  private refund({ source, creditBytes }: Message): void {
    this.backlogBytes -= creditBytes;
    if (this.channel(source).receiveCredit.onConsumed(creditBytes) && source !== this.rank) this.grant(source);
  }

  private grant(peer: number): void {
    this.framesSent++;
    this.sendNotice(peer, FrameKind.credit, this.channel(peer).receiveCredit.grantedBytes);
  }

  private sendNotice(peer: number, kind: number, number: number): void {
    const { region, offset } = this.wire.reserve(peer, HEADER_BYTES);
    region.words[(offset >>> 2) + Word.kind] = kind;
    region.doubles[(offset >>> 3) + NUMBER_FIELD] = number;
    this.wire.commit();
  }
}

/** A double that holds a small integer would be boxed in every message. */
function compact(tag: number): number {
  return (tag | 0) === tag ? tag | 0 : tag;
}

function refuseSend(peer: number, payloadBytes: number): CommError {
  return new CommError(
    payloadBytes > MESSAGE_LIMIT_BYTES
      ? `A message may take ${MESSAGE_LIMIT_BYTES / GIB} GiB, but this one takes ${payloadBytes} bytes. Send it in parts.`
      : `More than ${BACKLOG_LIMIT_BYTES / GIB} GiB is on its way to rank ${peer}. Await the sends, so that they can wait.`,
  );
}
