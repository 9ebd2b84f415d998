import { regionOf } from '#libs/codec';
import type { Region } from '#libs/contracts';
import { libc } from './libc.ts';
import { Mailbox, mailboxBytes } from './mailbox.ts';
import { MAX_RING_BYTES, type RingSource } from './ring.ts';

/**
 * A rank's segment is one sparse file: its mailbox, then a lane for each sender. A channel's rings follow one another
 * along its lane, and begin again at the start long after the first ones were freed.
 */
const LANE_BYTES = 2 ** 40;

/** For each rank: a window for its mailbox, two for rings to it, and two for rings from it. */
const WINDOWS = { mailbox: 0, outgoing: 1, incoming: 3, perRank: 5 };

export function segmentBytes(size: number): number {
  return (1 + size) * LANE_BYTES;
}

/**
 * The addresses that hold all of an attempt's mappings. The service thread reserves them and frees them in one call,
 * so nothing leaks wherever the Worker is stopped, and no view ever points at unmapped memory while it runs.
 */
export class Arena {
  constructor(
    private readonly size: number,
    readonly start: bigint = libc().reserve(arenaBytes(size)),
  ) {}

  mailbox(owner: number, segmentFd: number): Mailbox {
    return new Mailbox(libc().map(this.window(owner, WINDOWS.mailbox), mailboxBytes(this.size), segmentFd, 0));
  }

  ringsTo(peer: number, peerSegmentFd: number, ownRank: number): RingSource {
    return new Lane(peerSegmentFd, ownRank, this.window(peer, WINDOWS.outgoing));
  }

  ringsFrom(peer: number, ownSegmentFd: number): RingSource {
    const lane = new Lane(ownSegmentFd, peer, this.window(peer, WINDOWS.incoming));
    return {
      next(byteLength: number): Region {
        lane.discardCurrent();
        return lane.next(byteLength);
      },
    };
  }

  free(): void {
    libc().unmap(this.start, arenaBytes(this.size));
  }

  private window(rank: number, index: number): bigint {
    return this.start + BigInt((rank * WINDOWS.perRank + index) * MAX_RING_BYTES);
  }
}

function arenaBytes(size: number): number {
  return size * WINDOWS.perRank * MAX_RING_BYTES;
}

/** Maps a lane's rings into two windows in turn, as a writer holds the old and the new ring at once. */
class Lane implements RingSource {
  private ringCount = 0;
  private ringOffset = 0;
  private ringBytes = 0;

  constructor(
    private readonly segmentFd: number,
    private readonly sender: number,
    private readonly firstWindow: bigint,
  ) {}

  next(byteLength: number): Region {
    this.ringOffset += this.ringBytes;
    if (this.ringOffset + byteLength > LANE_BYTES) this.ringOffset = 0;
    this.ringBytes = byteLength;
    this.ringCount++;
    const fileOffset = (1 + this.sender) * LANE_BYTES + this.ringOffset;
    return regionOf(libc().map(this.window(), byteLength, this.segmentFd, fileOffset));
  }

  discardCurrent(): void {
    if (this.ringCount > 0) libc().discard(this.window(), this.ringBytes);
  }

  private window(): bigint {
    return this.firstWindow + BigInt((this.ringCount % 2) * MAX_RING_BYTES);
  }
}
