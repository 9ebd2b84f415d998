import type { Output, Page, PageQuery } from '#libs/contracts';
import { forksTo } from './lineage.ts';
import { takePage } from './page.ts';
import type { Sql } from './sql.ts';

/** One rank's values as JSON text. `firstIndex` counts among the rank's own output. */
export interface OutputValues {
  readonly rank: number;
  readonly firstIndex: number;
  readonly values: readonly string[];
}

const STRETCH = `SELECT id, rank, position, value FROM output INDEXED BY output_in_order
                 WHERE job = ? AND branch = ? AND id > ? AND id <= ? ORDER BY id`;

type OutputRow = Output<string> & { position: number };

export class OutputRepository {
  constructor(private readonly sql: Sql) {}

  /** What the branch inherited from the waves it grew from, and then its own. Values are JSON text. */
  list(job: string, branch: number, { cursor = 0, limit }: PageQuery): Page<Output<string>> {
    return takePage(
      this.after(job, branch, cursor),
      limit,
      ({ id }): number => id,
      ({ value }): number => value.length,
    );
  }

  /** By rank, what the branch itself has released past the given counts. */
  releasedSince(job: string, branch: number, counts: readonly number[]): string[][] {
    const query =
      'SELECT value FROM output WHERE job = ? AND branch = ? AND rank = ? AND position >= ? ORDER BY position';
    return counts.map((count, rank): string[] => this.sql.column(query, job, branch, rank, count));
  }

  private *after(job: string, branch: number, cursor: number): Generator<Output<string>> {
    const own = { branch, lastOutput: Number.MAX_SAFE_INTEGER, outputCounts: '[]' };
    for (const stretch of [...forksTo(this.sql, job, branch), own]) {
      if (stretch.lastOutput <= cursor) continue;
      const counts = JSON.parse(stretch.outputCounts) as number[];
      for (const row of this.sql.each<OutputRow>(STRETCH, job, stretch.branch, cursor, stretch.lastOutput)) {
        // After a fallback, a branch may have released more than its next wave covers.
        if (row.position < (counts[row.rank] ?? Infinity)) yield { id: row.id, rank: row.rank, value: row.value };
      }
    }
  }
}

export function insertOutput(sql: Sql, job: string, branch: number, batches: readonly OutputValues[]): void {
  const insert = 'INSERT INTO output (job, branch, rank, position, value) VALUES (?, ?, ?, ?, ?)';
  for (const { rank, firstIndex, values } of batches) {
    values.forEach((value, offset): number => sql.run(insert, job, branch, rank, firstIndex + offset, value));
  }
}
