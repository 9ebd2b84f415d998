import { createHmac } from 'node:crypto';
import type { Identity } from './types.ts';

export const PROOF_BYTES = 32;

/** Shows, without revealing the secret, that a claim was made by a member of this job in this attempt. */
export function prove({ secret, attempt, size }: Identity, ...claim: (string | number)[]): Buffer {
  return createHmac('sha256', secret)
    .update(JSON.stringify([attempt, size, ...claim]))
    .digest();
}
