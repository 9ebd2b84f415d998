// A frame is this header, then a string tag if there is one, then the payload, each starting on 8 bytes.

export const HEADER_BYTES = 32;

export const FrameKind = { numberTag: 0, stringTag: 1, marker: 2, credit: 3 } as const;

/** Places in the header, in 32-bit words. The sequence is its low bits: the receiver counts, and only checks it. */
export const Word = { kind: 0, stamp: 1, sequence: 2, context: 3, signature: 6, length: 7 } as const;

/** In doubles: a number tag, a string tag's encoded length, a marker's wave, or the bytes that a credit grants. */
export const NUMBER_FIELD = 2;
