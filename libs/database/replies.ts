import type { Sql } from './sql.ts';

const REMEMBERED_MS = 24 * 3_600_000;

/** The answer to a call that carried an idempotency key. */
export interface Reply {
  readonly fingerprint: string;
  /** Null from just before the call acts until it has its answer. */
  readonly body: string | null;
}

export class ReplyRepository {
  constructor(private readonly sql: Sql) {}

  find(key: string, nowMs: number): Reply | undefined {
    return this.sql.get('SELECT fingerprint, body FROM replies WHERE key = ? AND atMs > ?', key, nowMs - REMEMBERED_MS);
  }
}

export const replyWrites = {
  saveReply(sql: Sql, reply: Reply & { key: string; atMs: number }): void {
    sql.run('DELETE FROM replies WHERE atMs <= ?', reply.atMs - REMEMBERED_MS);
    sql.run('REPLACE INTO replies (key, fingerprint, atMs, body) VALUES (:key, :fingerprint, :atMs, :body)', reply);
  },

  forgetReply(sql: Sql, key: string): void {
    sql.run('DELETE FROM replies WHERE key = ?', key);
  },
};
