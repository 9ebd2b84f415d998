import { createHash, type Hash } from 'node:crypto';
import { NATIVE_CALL_BYTES } from './region.ts';

const DIGEST_BYTES = 16;

/** 128 bits of SHA-256 as 32 hex digits. Where one part ends and the next begins counts too. */
export function digest(...parts: (Uint8Array | string)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) {
    // UTF-8 would turn all lone surrogates into one character.
    if (typeof part === 'string') hash.update(`s${part.length}:`).update(part, 'utf16le');
    else updateWithBytes(hash.update(`b${part.length}:`), part);
  }
  return hash.digest().toString('hex', 0, DIGEST_BYTES);
}

function updateWithBytes(hash: Hash, bytes: Uint8Array): void {
  for (let start = 0; start < bytes.length; start += NATIVE_CALL_BYTES) {
    hash.update(bytes.length <= NATIVE_CALL_BYTES ? bytes : bytes.subarray(start, start + NATIVE_CALL_BYTES));
  }
}
