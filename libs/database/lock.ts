import { chmodSync } from 'node:fs';
import { Sql } from './sql.ts';

/** Two processes that ask at the same instant each block the other for a moment. */
const PATIENCE_MS = 100;

export interface FileLock {
  release(): void;
}

/** Takes a lock that the system drops when this process ends, however it ends. Undefined if another holds it. */
export function lockFile(path: string): FileLock | undefined {
  const { connection } = new Sql(path, { timeout: PATIENCE_MS });
  try {
    // Whoever can read the file can hold a lock on it.
    chmodSync(path, 0o600);
    connection.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return { release: (): void => void connection.close() };
  } catch (error) {
    connection.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
