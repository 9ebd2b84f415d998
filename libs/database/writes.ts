import { attemptWrites } from './attempts.ts';
import { jobWrites } from './jobs.ts';
import { logWrites } from './logs.ts';
import { observationWrites } from './observations.ts';
import { replyWrites } from './replies.ts';
import type { Sql } from './sql.ts';
import { waveWrites } from './wave-writes.ts';

/** Every change that can be made to the database. Each takes effect whole or not at all. */
const writes = {
  ...jobWrites,
  ...attemptWrites,
  ...waveWrites,
  ...logWrites,
  ...observationWrites,
  ...replyWrites,
  /** Changes nothing, and so only waits for the writes before it. */
  flush(_sql: Sql, _input: null): void {},
};

export type WriteName = keyof typeof writes;
export type WriteInput<Name extends WriteName> = Parameters<(typeof writes)[Name]>[1];
export type WriteResult<Name extends WriteName> = ReturnType<(typeof writes)[Name]>;

export interface Write {
  readonly name: WriteName;
  readonly input: unknown;
}

export type WriteOutcome = { readonly result: unknown } | { readonly failure: string };

/** Makes the writes durable with one sync. If any fails, each gets a transaction of its own and so its own outcome. */
export function commitGroup(sql: Sql, group: readonly Write[]): WriteOutcome[] {
  try {
    sql.run('BEGIN IMMEDIATE');
    const outcomes = group.map(({ name, input }): WriteOutcome => ({ result: writes[name](sql, input as never) }));
    sql.run('COMMIT');
    return outcomes;
  } catch (error) {
    // SQLite has already rolled back after some errors, such as a full disk.
    if (sql.connection.inTransaction) sql.run('ROLLBACK');
    if (group.length === 1) return [{ failure: (error as Error).message }];
    return group.flatMap((write): WriteOutcome[] => commitGroup(sql, [write]));
  }
}
