import { isAbsolute, relative, sep } from 'node:path';
import { inspect } from 'node:util';

/** The user's mistake. The message is short, and has the user's own file:line:column where there is one. */
export class ProgramError extends Error {
  override readonly name = 'ProgramError';
}

/** A value as a message shows it: on one short line. */
export function showValue(value: unknown): string {
  return inspect(value, { depth: 1, breakLength: Infinity, compact: true, maxArrayLength: 5, maxStringLength: 80 });
}

/** A path as a message shows it: relative to `cwd` when inside it. */
export function showPath(path: string, cwd: string): string {
  const fromCwd = relative(cwd, path);
  return fromCwd.startsWith(`..${sep}`) || isAbsolute(fromCwd) ? path : fromCwd;
}
