import type { LogLevel } from '#libs/contracts';

const LEVELS: readonly LogLevel[] = ['debug', 'info', 'warn', 'error'];

let threshold: LogLevel = 'warn';

export function setLogLevel(level: LogLevel): void {
  threshold = level;
}

/** Writes one line of JSON to stderr. `message` is fixed text, and all that varies goes in `fields`. */
export function log(level: LogLevel, message: string, fields?: object): void {
  if (LEVELS.indexOf(level) < LEVELS.indexOf(threshold)) return;
  console.error(JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }));
}

/** Notes a failure that the control plane lives through. */
export function logFailure(message: string, error: unknown, fields?: object): void {
  log('error', message, { ...fields, error: error instanceof Error ? error.stack : error });
}
