/**
 * One buffer seen through the views that hot paths need, so that nobody makes a view per message.
 * Every view starts at the buffer's first byte.
 */
export interface Region {
  readonly bytes: Buffer;
  readonly view: DataView;
  readonly words: Int32Array;
  readonly doubles: Float64Array;
}

/** Where to write a frame. `offset` is a multiple of 8. */
export interface Slot {
  readonly region: Region;
  readonly offset: number;
}

/** A frame that has arrived. It and its bytes are valid until the wire is next polled or waited on. */
export interface Frame extends Slot {
  readonly source: number;
  readonly byteLength: number;
}

/**
 * One rank's end of its channels for one attempt: FIFO per peer, opened on first use, never to itself.
 * A committed frame needs nothing more from the calling thread in order to arrive.
 */
export interface Wire {
  /** Makes room for one frame, growing the channel when it is full. The slot is valid until `commit`. */
  reserve(peer: number, byteLength: number): Slot;
  /** Sends the frame that was last reserved. */
  commit(): void;
  /** The next frame that is waiting, taking peers in turn. */
  poll(): Frame | undefined;
}
