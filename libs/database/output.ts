import type { OrderedQuery, Output, OutputFilter, Page } from '#libs/contracts';
import { forksTo, lineTo } from './lineage.ts';
import { type Stretch, boundsOf, likePattern, takeMatches } from './page.ts';
import type { Sql } from './sql.ts';

const ROW_VALUES = 1000;
const ROW_CHARACTERS = 64 * 1024;
/** What reading a row costs besides its text. */
const ROW_COST_BYTES = 2000;

/** One rank's values as JSON text, which has no line breaks. `firstIndex` counts among the rank's own output. */
export interface OutputValues {
  readonly rank: number;
  readonly firstIndex: number;
  readonly values: readonly string[];
}

interface Row {
  readonly firstId: number;
  readonly count: number;
  readonly attempt: number;
  readonly rank: number;
  readonly position: number;
  /** Null when no value in it can match. */
  readonly lines: string | null;
  readonly bytes: number;
}

type Query = OrderedQuery & OutputFilter;

const NEWEST_OF_RANK =
  'FROM output INDEXED BY output_by_rank WHERE job = ? AND branch = ? AND rank = ? ORDER BY firstId DESC';

/** As `LIKE` does. */
function foldAscii(text: string): string {
  return text.replaceAll(/[A-Z]+/g, (capitals): string => capitals.toLowerCase());
}

function valuesOf({ firstId, attempt, rank, lines }: Row): Output<string>[] {
  return lines?.split('\n').map((value, offset) => ({ id: firstId + offset, rank, attempt, value })) ?? [];
}

export class OutputRepository {
  constructor(private readonly sql: Sql) {}

  /** What the branch inherited from the waves it grew from, and then its own. Values are JSON text. */
  list(job: string, branch: number, query: Query): Page<Output<string>> {
    return takeMatches(this.stretches(job, branch, query), query.limit, ({ value }): number => value.length);
  }

  /** How many values `list` has for a branch. */
  count(job: string, branch: number): number {
    const inherited = JSON.parse(forksTo(this.sql, job, branch).at(-1)?.outputCounts ?? '[]') as number[];
    const own = 'FROM output WHERE job = :job AND branch = :branch ORDER BY firstId';
    const query = `SELECT (SELECT firstId + count ${own} DESC LIMIT 1) - (SELECT firstId ${own} LIMIT 1)`;
    return inherited.reduce((sum, count): number => sum + count, this.sql.value<number>(query, { job, branch }) ?? 0);
  }

  /** By rank, what the branch itself has released past the given counts. */
  releasedSince(job: string, branch: number, counts: readonly number[]): string[][] {
    return counts.map((covered, rank): string[] => {
      const parts: string[][] = [];
      for (const row of this.sql.each<Row>(`SELECT position, count, lines ${NEWEST_OF_RANK}`, job, branch, rank)) {
        if (row.position + row.count <= covered) break;
        parts.push(row.lines!.split('\n').slice(Math.max(0, covered - row.position)));
      }
      return parts.toReversed().flat();
    });
  }

  private *stretches(job: string, branch: number, query: Query): Generator<Stretch<Output<string>>> {
    const ascending = query.order === 'asc';
    const { above, below } = boundsOf(query);
    const needle = foldAscii(query.search ?? '');
    const filtered = needle !== '' || (query.rank !== undefined && query.attempt !== undefined);
    const line = lineTo(this.sql, job, branch, below);
    for (const part of ascending ? line : line.toReversed()) {
      const counts = JSON.parse(part.outputCounts) as number[];
      for (const row of this.rows(job, part.branch, above + 1, Math.min(below - 1, part.lastOutput), query)) {
        // After a fallback, a branch may have released more than its next wave covers.
        const end = Math.min(below, row.firstId + (counts[row.rank] ?? Infinity) - row.position);
        const matches = valuesOf(row).filter(
          ({ id, value }): boolean => id > above && id < end && (needle === '' || foldAscii(value).includes(needle)),
        );
        yield {
          matches: ascending ? matches : matches.toReversed(),
          costBytes: filtered ? ROW_COST_BYTES + (needle === '' ? 0 : row.bytes) : 0,
          end: ascending ? Math.max(above, row.firstId + row.count - 1) : row.firstId,
        };
      }
    }
  }

  /** The rows that hold the ids from `first` to `last`. */
  private rows(job: string, branch: number, first: number, last: number, query: Query): Iterable<Row> {
    const { order, rank, attempt = null, search } = query;
    const ofBranch = 'job = :job AND branch = :branch';
    const byAttempt = attempt === null ? 'WHERE' : 'INDEXED BY output_by_attempt WHERE attempt = :attempt AND';
    return this.sql.each<Row>(
      `SELECT firstId, count, attempt, rank, position, octet_length(lines) AS bytes,
         iif((:attempt IS NULL OR attempt = :attempt) AND (:pattern IS NULL OR lines LIKE :pattern ESCAPE '!'), lines, NULL)
           AS lines
       FROM output ${rank === undefined ? byAttempt : 'INDEXED BY output_by_rank WHERE rank = :rank AND'} ${ofBranch}
         AND firstId BETWEEN coalesce((SELECT max(firstId) FROM output WHERE ${ofBranch} AND firstId <= :first), 0) AND :last
       ORDER BY firstId ${order}`,
      { job, branch, first, last, rank, attempt, pattern: likePattern(search) },
    );
  }
}

function rowEnd(values: readonly string[], start: number): number {
  const limit = Math.min(values.length, start + ROW_VALUES);
  let end = start;
  for (let characters = 0; end < limit && characters < ROW_CHARACTERS; end++) characters += values[end].length;
  return end;
}

/** Releases values in the name of the job's newest attempt. */
export function insertOutput(sql: Sql, job: string, branch: number, batches: readonly OutputValues[]): void {
  if (batches.length === 0) return;
  const insert = `INSERT INTO output (job, branch, firstId, count, attempt, rank, position, lines)
                  VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
  const state = sql.get<{ attempt: number; lastOutput: number }>(
    'SELECT attempt, lastOutput FROM jobs WHERE id = ?',
    job,
  )!;
  for (const { rank, firstIndex, values } of batches) {
    const released = sql.value<number>(`SELECT position + count ${NEWEST_OF_RANK} LIMIT 1`, job, branch, rank) ?? 0;
    if (firstIndex < released) throw new Error(`value ${firstIndex} of rank ${rank} would be released twice`);
    for (let start = 0, end; start < values.length; start = end) {
      end = rowEnd(values, start);
      const lines = values.slice(start, end).join('\n');
      sql.run(insert, job, branch, state.lastOutput + 1, end - start, state.attempt, rank, firstIndex + start, lines);
      state.lastOutput += end - start;
    }
  }
  sql.run('UPDATE jobs SET lastOutput = ? WHERE id = ?', state.lastOutput, job);
}
