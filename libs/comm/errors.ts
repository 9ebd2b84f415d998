import { inspect } from 'node:util';

/** Misuse of a communicator. */
export class CommError extends Error {
  override name = 'CommError';
}

/** A value as it should appear in an error. */
export function show(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 4, maxStringLength: 60, breakLength: Infinity });
}
