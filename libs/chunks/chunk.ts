import { createRequire } from 'node:module';
import type * as BlakeHash from '@napi-rs/blake-hash';

/**
 * Part of the stored format. Smaller chunks pay more for their syncs than a plain write does; larger ones store more
 * for a small change and hold the thread longer while they are hashed (0.3 ms at this size).
 */
export const CHUNK_BYTES = 2 ** 20;

/** A chunk that a manifest names is missing, truncated or does not match its hash. */
export class DamagedChunkError extends Error {
  override readonly name = 'DamagedChunkError';
}

let blakeHash: typeof BlakeHash | undefined;

/** Loaded on first use, because a process that only sweeps never needs the addon. A spare daemon calls it early. */
export function loadHash(): typeof BlakeHash {
  return (blakeHash ??= createRequire(import.meta.url)('@napi-rs/blake-hash') as typeof BlakeHash);
}

/** A chunk's name is its BLAKE3 hash, which takes half the time of SHA-256. */
export function nameChunk(bytes: Uint8Array): string {
  return loadHash()
    .blake3(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
    .toString('hex');
}

export function isChunkName(name: string): boolean {
  return /^[0-9a-f]{64}$/.test(name);
}

export function countChunks(byteLength: number): number {
  return Math.ceil(byteLength / CHUNK_BYTES);
}

/** A view of one chunk of an image. */
export function chunkOf(image: Uint8Array, index: number): Uint8Array {
  return image.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES);
}
