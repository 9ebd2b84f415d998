import { regionOf } from '#libs/codec';
import type { Slot } from '#libs/contracts';
import { AWAKE, type Mailbox } from './mailbox.ts';
import { MAX_FRAME_BYTES, recordBytes, RingWriter, type RingSource } from './ring.ts';
import type { OnBroken } from './types.ts';

const TRIM_INTERVAL_MS = 1000;

/** The way to one receiver. `rings` and `ringBell` throw once the receiver is gone. */
export interface Route {
  readonly mailbox: Mailbox;
  /** The number under which the receiver knows this channel. */
  readonly sender: number;
  readonly rings: RingSource;
  ringBell(state: number): void;
}

/** A ring's writing end that announces itself and wakes its reader. */
export class Channel extends RingWriter {
  private readonly mailbox: Mailbox;
  private trimTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly route: Route,
    private readonly onError: (error: Error) => void,
  ) {
    super(route.rings);
    this.mailbox = route.mailbox;
    this.mailbox.announce(route.sender);
  }

  override reserve(byteLength: number): void {
    super.reserve(byteLength);
    if (this.oversized) this.trimTimer ??= setInterval(() => this.onTrimTimer(), TRIM_INTERVAL_MS).unref();
  }

  send(): void {
    this.commit();
    this.rouseReader();
  }

  stopTrimming(): void {
    clearInterval(this.trimTimer);
    this.trimTimer = undefined;
  }

  private rouseReader(): void {
    const state = this.mailbox.rouse();
    if (state === AWAKE) return;
    try {
      this.route.ringBell(state);
    } catch (error) {
      this.onError(error as Error);
    }
  }

  private onTrimTimer(): void {
    try {
      if (!this.trim()) return;
    } catch (error) {
      return this.onError(error as Error);
    }
    this.stopTrimming();
    // The old ring is freed when the reader leaves it.
    this.rouseReader();
  }
}

/** A Worker's channels to its peers, opened on first use. Frames for a peer that is gone are dropped. */
export class Outbox {
  private readonly channels: (Channel | undefined)[];
  private readonly broken = new Set<number>();
  private reserved: Channel | undefined;
  private scrap: Slot = { region: regionOf(new ArrayBuffer(0)), offset: 0 };

  constructor(
    private readonly rank: number,
    size: number,
    private readonly routeTo: (peer: number) => Route,
    private readonly onBroken: OnBroken,
  ) {
    this.channels = Array.from({ length: size }, () => undefined);
  }

  reserve(peer: number, byteLength: number): Slot {
    const channel = this.channels[peer];
    if (channel === undefined || !channel.tryReserve(byteLength)) return this.reserveSlowly(peer, byteLength);
    this.reserved = channel;
    return channel;
  }

  commit(): void {
    this.reserved?.send();
  }

  private reserveSlowly(peer: number, byteLength: number): Slot {
    this.checkRequest(peer, byteLength);
    if (!this.broken.has(peer)) {
      try {
        const channel = (this.channels[peer] ??= new Channel(this.routeTo(peer), (error) => this.drop(peer, error)));
        channel.reserve(byteLength);
        this.reserved = channel;
        return channel;
      } catch (error) {
        this.drop(peer, error as Error);
      }
    }
    this.reserved = undefined;
    if (this.scrap.region.bytes.length < byteLength) {
      this.scrap = { region: regionOf(new ArrayBuffer(recordBytes(byteLength))), offset: 0 };
    }
    return this.scrap;
  }

  private checkRequest(peer: number, byteLength: number): void {
    if (!(peer in this.channels) || peer === this.rank) {
      throw new RangeError(`rank ${this.rank} of ${this.channels.length} has no channel to rank ${peer}`);
    }
    if (byteLength >>> 0 !== byteLength || byteLength > MAX_FRAME_BYTES) {
      throw new RangeError(
        `rank ${this.rank} cannot send ${byteLength} bytes to rank ${peer}: ` +
          `a frame holds 0 to ${MAX_FRAME_BYTES} bytes. Send the data in several parts.`,
      );
    }
  }

  private drop(peer: number, error: Error): void {
    this.channels[peer]?.stopTrimming();
    this.channels[peer] = undefined;
    this.broken.add(peer);
    this.onBroken(peer, error.message);
  }
}
