import type { LogLine, Page, PageQuery } from '#libs/contracts';
import { takePage } from './page.ts';
import type { Sql } from './sql.ts';

export type LogBatch = Omit<LogLine, 'id' | 'line'> & { readonly lines: readonly string[] };

function lastLineId(sql: Sql, job: string): number {
  return sql.value('SELECT max(id) FROM log_lines WHERE job = ?', job) ?? 0;
}

export class LogRepository {
  constructor(private readonly sql: Sql) {}

  list(job: string, { cursor = 0, limit }: PageQuery): Page<LogLine> {
    const query = 'SELECT id, rank, attempt, stream, atMs, line FROM log_lines WHERE job = ? AND id > ? ORDER BY id';
    return takePage(
      this.sql.each<LogLine>(query, job, cursor),
      limit,
      ({ id }): number => id,
      ({ line }): number => line.length,
    );
  }

  lastId(job: string): number {
    return lastLineId(this.sql, job);
  }
}

export const logWrites = {
  /** Only the job's newest `keptLines` stay. */
  appendLogs(sql: Sql, { job, batches, keptLines }: { job: string; batches: LogBatch[]; keptLines: number }): void {
    const insert = 'INSERT INTO log_lines (job, id, rank, attempt, stream, atMs, line) VALUES (?, ?, ?, ?, ?, ?, ?)';
    let id = lastLineId(sql, job);
    for (const { rank, attempt, stream, atMs, lines } of batches) {
      for (const line of lines) sql.run(insert, job, ++id, rank, attempt, stream, atMs, line);
    }
    sql.run('DELETE FROM log_lines WHERE job = ? AND id <= ?', job, id - keptLines);
  },
};
