import type { Frame, Region, Slot } from '#libs/contracts';

export const MAX_FRAME_BYTES = 2 ** 30 + 1024;
/** Every ring is a multiple of this size, and so a whole number of pages. */
export const FIRST_RING_BYTES = 64 * 1024;
export const MAX_RING_BYTES = 2 ** 30 + FIRST_RING_BYTES;
/** A record is a length word, a spare word, and the frame padded to a multiple of 8. */
export const RECORD_HEADER_BYTES = 8;

/** Rings up to this size are kept for good. */
const MODEST_RING_BYTES = 8 * 2 ** 20;
const MAX_PATIENCE_TRIMS = 64;
/** How much a writer sends between two looks at how full its ring is. */
const SAMPLE_BYTES = 256 * 1024;
/** A reader gives room back in steps, because an atomic store costs as much as the rest of a small frame. */
const RELEASE_BYTES = 4096;

// The indexes lie 128 bytes apart, as processors fetch cache lines in pairs. They count from DATA_START,
// so zeroed memory is an empty ring.
const WRITE_WORD = 0;
const READ_WORD = 32;
const DATA_START = 256;

/** In place of a length: the next record is at the start of this ring. */
const WRAP = -1;
/** In place of a length: the next record is in the next ring, whose size is in the spare word. */
const JUMP = -2;

/** One side's access to a channel's successive rings. The nth call on both sides gives the same, zeroed memory. */
export interface RingSource {
  next(byteLength: number): Region;
}

export function recordBytes(frameBytes: number): number {
  return RECORD_HEADER_BYTES + ((frameBytes + 7) & ~7);
}

/** The producer's end of a channel. After a reservation it is itself the slot, so that none is allocated. */
export class RingWriter implements Slot {
  region: Region;
  offset = 0;
  private words: Int32Array;
  private position = DATA_START;
  private reservedEnd = DATA_START;
  /** Records may end here at most. It always leaves room for a WRAP or JUMP that stops short of the reader. */
  private limit = 0;
  private idleTrims = 0;
  private patienceTrims = 2;

  constructor(private readonly rings: RingSource) {
    this.region = rings.next(FIRST_RING_BYTES);
    this.words = this.region.words;
  }

  get oversized(): boolean {
    return this.words.byteLength > MODEST_RING_BYTES;
  }

  /** Reserves without looking at the reader. False when that is not enough, or the length is not valid. */
  tryReserve(byteLength: number): boolean {
    const position = this.position;
    if (byteLength >>> 0 !== byteLength || byteLength > this.limit - position - RECORD_HEADER_BYTES) return false;
    this.words[position >> 2] = byteLength;
    this.offset = position + RECORD_HEADER_BYTES;
    this.reservedEnd = position + recordBytes(byteLength);
    return true;
  }

  /** Reserves up to MAX_FRAME_BYTES, moving to a bigger ring if need be. */
  reserve(byteLength: number): void {
    if (this.tryReserve(byteLength)) return;
    this.makeRoom(recordBytes(byteLength));
    this.tryReserve(byteLength);
  }

  commit(): void {
    this.position = this.reservedEnd;
    Atomics.store(this.words, WRITE_WORD, this.position - DATA_START);
  }

  /**
   * Call at a steady pace. Leaves an oversized ring that was hardly used for several calls, and says whether it did.
   * Each time it waits twice as long as before, so that periodic large frames soon keep their pages.
   */
  trim(): boolean {
    if (!this.oversized || this.reservedEnd !== this.position || ++this.idleTrims <= this.patienceTrims) return false;
    this.patienceTrims = Math.min(2 * this.patienceTrims, MAX_PATIENCE_TRIMS);
    this.jump(FIRST_RING_BYTES);
    return true;
  }

  private makeRoom(neededBytes: number): void {
    const ringBytes = this.words.byteLength;
    const read = Atomics.load(this.words, READ_WORD) + DATA_START;
    const readerIsAhead = read > this.position;
    const backlogBytes = this.position - read + (readerIsAhead ? ringBytes : 0);
    if (backlogBytes + neededBytes > ringBytes / 8) this.idleTrims = 0;

    const beforeReader = read - 2 * RECORD_HEADER_BYTES;
    let end = readerIsAhead ? beforeReader : ringBytes - RECORD_HEADER_BYTES;
    if (this.position + neededBytes > end) {
      if (!readerIsAhead && DATA_START + neededBytes <= beforeReader) {
        this.words[this.position >> 2] = WRAP;
        this.position = DATA_START;
        end = beforeReader;
      } else {
        const wantedBytes = 2 * Math.max(ringBytes, neededBytes + DATA_START);
        this.jump(Math.min(Math.ceil(wantedBytes / FIRST_RING_BYTES) * FIRST_RING_BYTES, MAX_RING_BYTES));
        end = this.words.byteLength - RECORD_HEADER_BYTES;
      }
    }
    this.limit = Math.min(end, this.position + Math.max(neededBytes, SAMPLE_BYTES));
  }

  private jump(ringBytes: number): void {
    const { words, position } = this;
    this.region = this.rings.next(ringBytes);
    words[position >> 2] = JUMP;
    words[(position >> 2) + 1] = ringBytes;
    Atomics.store(words, WRITE_WORD, position + RECORD_HEADER_BYTES - DATA_START);
    this.words = this.region.words;
    this.position = this.reservedEnd = DATA_START;
    this.limit = this.idleTrims = 0;
  }
}

/** The consumer's end of a channel. After `take` it is itself the frame. */
export class RingReader implements Frame {
  region: Region;
  offset = 0;
  byteLength = 0;
  private words: Int32Array;
  private position = DATA_START;
  private written = DATA_START;
  private released = DATA_START;

  constructor(
    readonly source: number,
    private readonly rings: RingSource,
  ) {
    this.region = rings.next(FIRST_RING_BYTES);
    this.words = this.region.words;
  }

  /** Ends the life of the frame that was last taken. */
  hasFrame(): boolean {
    if ((this.position - this.released) >>> 0 >= RELEASE_BYTES) this.release();
    if (this.position === this.written) {
      this.written = Atomics.load(this.words, WRITE_WORD) + DATA_START;
      if (this.position === this.written) return false;
    }
    return this.words[this.position >> 2] >= 0 || this.follow();
  }

  /** Takes the frame that `hasFrame` found. */
  take(): Frame {
    const start = this.position;
    this.offset = start + RECORD_HEADER_BYTES;
    this.byteLength = this.words[start >> 2];
    this.position = start + recordBytes(this.byteLength);
    return this;
  }

  /** Takes the frame that `hasFrame` found and all that adjoin it, as whole records. They are valid until `release`. */
  takeRecords(): Buffer {
    const { words, written, position: start } = this;
    let end = start;
    while (end !== written && words[end >> 2] >= 0) end += recordBytes(words[end >> 2]);
    this.position = end;
    return this.region.bytes.subarray(start, end);
  }

  /** Lets the writer reuse the room of everything taken so far. */
  release(): void {
    this.released = this.position;
    Atomics.store(this.words, READ_WORD, this.position - DATA_START);
  }

  private follow(): boolean {
    const header = this.position >> 2;
    if (this.words[header] === JUMP) {
      this.region = this.rings.next(this.words[header + 1]);
      this.words = this.region.words;
      this.written = this.released = DATA_START;
    }
    this.position = DATA_START;
    return this.hasFrame();
  }
}
