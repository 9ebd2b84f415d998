import { inspect } from 'node:util';

/** The user's mistake. The message is short, and has the user's own file:line:column where there is one. */
export class ProgramError extends Error {
  override readonly name = 'ProgramError';
}

/** A value as a message shows it: on one short line. */
export function showValue(value: unknown): string {
  return inspect(value, { depth: 1, breakLength: Infinity, compact: true, maxArrayLength: 5, maxStringLength: 80 });
}
