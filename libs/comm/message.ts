import { regionOf, visibleByteLength } from '#libs/codec';
import type { Region, Slot, Tag } from '#libs/contracts';
import type { Entry } from './match-queue.ts';

/** The program's own messages on the job's `comm`. Each communicator has two contexts; odd ones carry collectives. */
export const WORLD_CONTEXT = 0;

export function isCollectiveContext(context: number): boolean {
  return (context & 1) === 1;
}

export function alignUp(byteLength: number): number {
  return Math.ceil(byteLength / 8) * 8;
}

/** Small, because one long-lived message keeps its whole slab alive. */
const SLAB_BYTES = 8192;
let slab = regionOf(new ArrayBuffer(SLAB_BYTES));
let slabUsed = 0;

/** Memory for a payload that has to wait. */
export function allocate(byteLength: number): Slot {
  const aligned = alignUp(byteLength);
  if (aligned > SLAB_BYTES / 4) return { region: regionOf(Buffer.allocUnsafeSlow(aligned).buffer), offset: 0 };
  if (slabUsed + aligned > SLAB_BYTES) {
    slab = regionOf(new ArrayBuffer(SLAB_BYTES));
    slabUsed = 0;
  }
  slabUsed += aligned;
  return { region: slab, offset: slabUsed - aligned };
}

const LOOP_COPY_BYTES = 128;

/** A message that has arrived. Until `keep` is called, its encoded payload may still lie in the channel. */
export class Message implements Entry<Message> {
  previous: Message | undefined = undefined;
  next: Message | undefined = undefined;
  order = -1;
  forHandler = false;
  /** What consuming it gives back to its sender. Zero for a message that no channel carried in this attempt. */
  creditBytes = 0;

  constructor(
    readonly context: number,
    readonly source: number,
    readonly tag: Tag,
    /** Which collective call it is part of, if any. */
    readonly signature: number,
    /** For a collective, its operands' length. */
    readonly length: number,
    readonly sequence: number,
    readonly stamp: number,
    public region: Region,
    public offset: number,
    readonly byteLength: number,
    private kept: boolean,
  ) {}

  get payload(): Uint8Array {
    return this.region.bytes.subarray(this.offset, this.offset + this.byteLength);
  }

  /** A typed array's own size, which is what a buffer for it needs. For any other value, its encoded size. */
  get visibleBytes(): number {
    return visibleByteLength(this.region, this.offset, this.byteLength);
  }

  keep(): void {
    if (this.kept) return;
    const { region, offset } = allocate(this.byteLength);
    if (this.byteLength > LOOP_COPY_BYTES) {
      region.bytes.set(this.payload, offset);
    } else {
      const from = this.region.words;
      const shift = (this.offset - offset) / 4;
      for (let at = offset >>> 2; at < (offset + this.byteLength) / 4; at++) region.words[at] = from[at + shift];
    }
    this.region = region;
    this.offset = offset;
    this.kept = true;
  }
}
