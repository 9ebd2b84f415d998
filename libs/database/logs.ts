import type { LogLine, LogsQuery, Page } from '#libs/contracts';
import { type Stretch, boundsOf, likePattern, takeMatches } from './page.ts';
import { SIEVE_BYTES, addToSieve, sieveTest } from './sieve.ts';
import type { Sql } from './sql.ts';

const BLOCK_LINES = 512;
/** What reading a line costs besides its text. */
const LINE_COST_BYTES = 64;

export type LogBatch = Omit<LogLine, 'id' | 'line'> & { readonly lines: readonly string[] };

/** How much of a job's newest logs stays. */
export interface LogLimits {
  readonly lines: number;
  readonly bytes: number;
}

interface Block {
  readonly block: number;
  readonly startBytes: number;
  endBytes: number;
  readonly sieve: Buffer;
}

const BLOCKS = 'SELECT block, startBytes, endBytes, sieve FROM log_blocks WHERE job = :job';

function blockOf(id: number): number {
  return Math.floor((id - 1) / BLOCK_LINES);
}

function lastLineId(sql: Sql, job: string): number {
  return sql.value('SELECT max(id) FROM log_lines WHERE job = ?', job) ?? 0;
}

export class LogRepository {
  constructor(private readonly sql: Sql) {}

  list(job: string, query: LogsQuery): Page<LogLine> {
    return takeMatches(this.stretches(job, query), query.limit, ({ line }): number => line.length);
  }

  lastId(job: string): number {
    return lastLineId(this.sql, job);
  }

  private *stretches(job: string, query: LogsQuery): Generator<Stretch<LogLine>> {
    const { order, rank = null, attempt = null, stream = null } = query;
    const filter = { job, rank, attempt, stream, pattern: likePattern(query.search) };
    const { above, below } = boundsOf(query);
    const mayMatch = sieveTest(query);
    const blocks = this.sql.each<Block>(`${BLOCKS} AND block BETWEEN :first AND :last ORDER BY block ${order}`, {
      job,
      first: blockOf(above + 1),
      last: blockOf(below - 1),
    });
    for (const { block, startBytes, endBytes, sieve } of blocks) {
      const first = Math.max(above + 1, block * BLOCK_LINES + 1);
      const last = Math.min(below - 1, (block + 1) * BLOCK_LINES);
      const end = order === 'asc' ? last : first;
      if (!mayMatch(sieve)) {
        yield { matches: [], costBytes: SIEVE_BYTES, end };
        continue;
      }
      const matches = this.sql.each<LogLine>(
        `SELECT id, rank, attempt, stream, atMs, line FROM log_lines WHERE job = :job AND id BETWEEN :first AND :last
           AND (:rank IS NULL OR rank = :rank) AND (:attempt IS NULL OR attempt = :attempt)
           AND (:stream IS NULL OR stream = :stream) AND (:pattern IS NULL OR line LIKE :pattern ESCAPE '!')
         ORDER BY id ${order}`,
        { ...filter, first, last },
      );
      const costBytes = endBytes - startBytes + BLOCK_LINES * LINE_COST_BYTES;
      yield { matches, costBytes, end };
    }
  }
}

/** The first block whose lines and all later ones fit in `keptBytes`. The newest block always stays. */
function firstBlockToKeep(sql: Sql, job: string, newest: Block, keptBytes: number): number {
  const query = 'SELECT block FROM log_blocks WHERE job = ? AND startBytes >= ? ORDER BY block LIMIT 1';
  return sql.value(query, job, newest.endBytes - keptBytes) ?? newest.block;
}

export const logWrites = {
  appendLogs(sql: Sql, { job, batches, kept }: { job: string; batches: LogBatch[]; kept: LogLimits }): void {
    const insert = 'INSERT INTO log_lines (job, id, rank, attempt, stream, atMs, line) VALUES (?, ?, ?, ?, ?, ?, ?)';
    const startBlock = (block: number, bytes: number): Block => ({
      block,
      startBytes: bytes,
      endBytes: bytes,
      sieve: Buffer.alloc(SIEVE_BYTES),
    });
    let id = lastLineId(sql, job);
    let open = sql.get<Block>(`${BLOCKS} ORDER BY block DESC LIMIT 1`, { job }) ?? startBlock(0, 0);
    const changed = [open];
    for (const batch of batches) {
      const { rank, attempt, stream, atMs, lines } = batch;
      for (let at = 0; at < lines.length;) {
        if (blockOf(id + 1) !== open.block) changed.push((open = startBlock(blockOf(id + 1), open.endBytes)));
        const part = lines.slice(at, (at += BLOCK_LINES - (id % BLOCK_LINES)));
        addToSieve(open.sieve, batch, part);
        for (const line of part) {
          sql.run(insert, job, ++id, rank, attempt, stream, atMs, line);
          open.endBytes += Buffer.byteLength(line);
        }
      }
    }
    for (const block of changed) {
      sql.run(
        `INSERT INTO log_blocks (job, block, startBytes, endBytes, sieve) VALUES (:job, :block, :startBytes, :endBytes, :sieve)
         ON CONFLICT DO UPDATE SET endBytes = :endBytes, sieve = :sieve`,
        { job, ...block },
      );
    }
    const firstKept = Math.max(id - kept.lines, firstBlockToKeep(sql, job, open, kept.bytes) * BLOCK_LINES) + 1;
    sql.run('DELETE FROM log_lines WHERE job = ? AND id < ?', job, firstKept);
    sql.run('DELETE FROM log_blocks WHERE job = ? AND block < ?', job, blockOf(firstKept));
  },
};
