import type { Attempt, OrderedQuery, Page } from '#libs/contracts';
import { boundsOf, takePage } from './page.ts';
import type { Sql } from './sql.ts';

export class AttemptRepository {
  constructor(private readonly sql: Sql) {}

  list(job: string, query: OrderedQuery): Page<Attempt> {
    const rows = this.sql.each<Attempt>(
      `SELECT attempt, branch, cause, fromWave, status, reason, startedAtMs, runningAtMs, endedAtMs, recoveryMs, undoneMs
       FROM attempts WHERE job = :job AND attempt > :above AND attempt < :below ORDER BY attempt ${query.order}`,
      { job, ...boundsOf(query) },
    );
    return takePage(rows, query.limit, ({ attempt }): number => attempt);
  }
}

type AttemptStart = { job: string } & Pick<
  Attempt,
  'attempt' | 'branch' | 'cause' | 'fromWave' | 'startedAtMs' | 'undoneMs'
>;
type AttemptEnd = { job: string; atMs: number } & Pick<Attempt, 'status' | 'reason'>;

/** Ends the job's newest attempt, if that is still open. */
function endAttempt(sql: Sql, end: AttemptEnd): void {
  sql.run(
    `UPDATE attempts SET status = :status, reason = :reason, endedAtMs = :atMs
     WHERE job = :job AND attempt = (SELECT attempt FROM jobs WHERE id = :job) AND endedAtMs IS NULL`,
    end,
  );
}

export const attemptWrites = {
  startAttempt(sql: Sql, start: AttemptStart): void {
    sql.run(
      `INSERT INTO attempts (job, attempt, branch, cause, fromWave, status, startedAtMs, undoneMs)
       VALUES (:job, :attempt, :branch, :cause, :fromWave, 'starting', :startedAtMs, :undoneMs)`,
      start,
    );
    sql.run(
      `UPDATE jobs SET attempt = :attempt, recoveries = recoveries + (:cause = 'recovery'),
         lostToFailuresMs = lostToFailuresMs + coalesce(:undoneMs, 0)
       WHERE id = :job`,
      start,
    );
  },

  markRunning(sql: Sql, running: { job: string; attempt: number; atMs: number; recoveryMs: number | null }): void {
    sql.run(
      `UPDATE attempts SET status = 'running', runningAtMs = :atMs, recoveryMs = :recoveryMs
       WHERE job = :job AND attempt = :attempt`,
      running,
    );
    sql.run(
      `UPDATE jobs SET status = 'running', lostToFailuresMs = lostToFailuresMs + coalesce(:recoveryMs, 0) WHERE id = :job`,
      running,
    );
  },

  markRecovering(sql: Sql, failure: Omit<AttemptEnd, 'status'>): void {
    endAttempt(sql, { ...failure, status: 'failed' });
    sql.run(`UPDATE jobs SET status = 'recovering' WHERE id = ?`, failure.job);
  },

  endAttempt,
};
