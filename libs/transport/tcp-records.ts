import type { Channel } from './outbox.ts';
import { MAX_FRAME_BYTES, RECORD_HEADER_BYTES, recordBytes } from './ring.ts';

/** Puts a TCP stream, which is the sender's ring records as they were, into a ring again. */
export class RecordAssembler {
  /** The start of a header that was cut by the end of a chunk. */
  private headerStart: Buffer | undefined;
  /** What is still to come of the record for which room is reserved. */
  private missingBytes = 0;
  private fillOffset = 0;

  constructor(private readonly channel: Pick<Channel, 'region' | 'offset' | 'reserve' | 'send'>) {}

  /** Throws on a length that no sender would write. */
  push(received: Buffer): void {
    const chunk = this.headerStart === undefined ? received : Buffer.concat([this.headerStart, received]);
    this.headerStart = undefined;
    let position = this.missingBytes > 0 ? this.fill(chunk, 0) : 0;
    while (position + RECORD_HEADER_BYTES <= chunk.length) {
      // Adjoining records take one reservation and one copy: the first one's header replaces that of the reservation.
      this.missingBytes = batchBytes(chunk, position);
      this.channel.reserve(this.missingBytes - RECORD_HEADER_BYTES);
      this.fillOffset = this.channel.offset - RECORD_HEADER_BYTES;
      position = this.fill(chunk, position);
    }
    if (position < chunk.length) this.headerStart = chunk.subarray(position);
  }

  private fill(chunk: Buffer, start: number): number {
    const end = Math.min(chunk.length, start + this.missingBytes);
    const copiedBytes = chunk.copy(this.channel.region.bytes, this.fillOffset, start, end);
    this.fillOffset += copiedBytes;
    this.missingBytes -= copiedBytes;
    if (this.missingBytes === 0) this.channel.send();
    return end;
  }
}

/** The size of the record at `start`, and of all after it that are whole in this chunk. */
function batchBytes(chunk: Buffer, start: number): number {
  let end = recordEnd(chunk, start);
  while (end + RECORD_HEADER_BYTES <= chunk.length) {
    const nextEnd = recordEnd(chunk, end);
    if (nextEnd > chunk.length) break;
    end = nextEnd;
  }
  return end - start;
}

function recordEnd(chunk: Buffer, start: number): number {
  const frameBytes = chunk.readUInt32LE(start);
  if (frameBytes > MAX_FRAME_BYTES) {
    throw new Error(`it announced a frame of ${frameBytes} bytes, and the limit is ${MAX_FRAME_BYTES}`);
  }
  return start + recordBytes(frameBytes);
}
