import type { JobSetup, JobStatus, JobsQuery, Page, ProtocolName, Pulse } from '#libs/contracts';
import { attemptWrites } from './attempts.ts';
import { type Sighting, observationWrites } from './observations.ts';
import { type OutputValues, insertOutput } from './output.ts';
import { mapPage, takePage } from './page.ts';
import { notePrinted, refreshPrinted } from './printed.ts';
import type { Sql } from './sql.ts';
import { abandonOpenWaves } from './wave-writes.ts';

export interface NewJob {
  readonly id: string;
  readonly name: string;
  readonly size: number;
  readonly seed: number;
  readonly protocol: ProtocolName;
  readonly transport: JobSetup['transport'];
  readonly every: string;
  readonly keep: number;
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly createdAtMs: number;
}

export interface JobRecord extends NewJob {
  readonly status: JobStatus;
  readonly branch: number;
  readonly attempt: number;
  readonly recoveries: number;
  readonly printedOutput: number;
  readonly lastOutput: number;
  readonly lostToWavesMs: number;
  readonly lostToFailuresMs: number;
  readonly endedAtMs: number | null;
  readonly pulse: Pulse | null;
  readonly error: string | null;
}

/** The code and arguments that a branch runs. `args` and `overrides` are JSON text. */
export interface BranchCode {
  readonly program: string;
  readonly bundle: string;
  readonly args: string;
  readonly overrides: string;
}

export interface RunEnd {
  readonly job: string;
  readonly branch: number;
  readonly status: 'suspended' | 'succeeded' | 'failed' | 'cancelled';
  /** A restart follows at once, so the job stays live. */
  readonly restarting: boolean;
  /** The job's error if it failed, and otherwise why it was stopped. */
  readonly reason: string | null;
  readonly result: string | null;
  readonly output: readonly OutputValues[];
  readonly pulse: Pulse;
  readonly sighting: Sighting;
  readonly atMs: number;
}

type JobRow = Omit<JobRecord, 'env' | 'pulse'> & { serial: number; env: string; pulse: string | null };

function toRecord({ serial: _serial, env, pulse, ...row }: JobRow): JobRecord {
  return { ...row, env: JSON.parse(env) as JobRecord['env'], pulse: JSON.parse(pulse ?? 'null') as Pulse | null };
}

export class JobRepository {
  constructor(private readonly sql: Sql) {}

  find(id: string): JobRecord | undefined {
    const row = this.sql.get<JobRow>('SELECT * FROM jobs WHERE id = ?', id);
    return row && toRecord(row);
  }

  /** Newest first. */
  idsNamed(name: string, limit: number): string[] {
    return this.sql.column('SELECT id FROM jobs WHERE name = ? ORDER BY serial DESC LIMIT ?', name, limit);
  }

  /** Newest first. */
  list({ status, cursor = Number.MAX_SAFE_INTEGER, limit }: JobsQuery): Page<JobRecord> {
    const rows = this.sql.each<JobRow & { resultBytes: number | null }>(
      `SELECT *, (SELECT octet_length(result) FROM results WHERE job = id) AS resultBytes FROM jobs
       WHERE serial < :cursor ${status ? 'AND status = :status' : ''} ORDER BY serial DESC`,
      { cursor, status },
    );
    const page = takePage(
      rows,
      limit,
      ({ serial }): number => serial,
      ({ resultBytes }): number => resultBytes ?? 0,
    );
    return mapPage(page, ({ resultBytes: _bytes, ...row }): JobRecord => toRecord(row));
  }

  count(status: JobStatus): number {
    return this.sql.value('SELECT count(*) FROM jobs WHERE status = ?', status)!;
  }

  code(job: string, branch: number): BranchCode {
    const query = 'SELECT program, bundle, args, overrides FROM branches WHERE job = ? AND branch = ?';
    return this.sql.get(query, job, branch)!;
  }

  /** JSON text. */
  result(job: string): string {
    return this.sql.value('SELECT result FROM results WHERE job = ?', job) ?? 'null';
  }
}

function insertBranch(sql: Sql, job: string, branch: number, baseWave: number | null, code: BranchCode): void {
  sql.run(
    `INSERT INTO branches (job, branch, baseWave, firstWave, program, bundle, args, overrides)
     VALUES (:job, :branch, :baseWave, (SELECT coalesce(max(wave), 0) + 1 FROM waves WHERE job = :job),
       :program, :bundle, :args, :overrides)`,
    { job, branch, baseWave, ...code },
  );
}

/** Closes whatever a run left open because its end was never recorded. */
function closeLeftovers(sql: Sql, job: string, atMs: number): void {
  const reason = 'the control plane stopped';
  abandonOpenWaves(sql, job, reason);
  attemptWrites.endAttempt(sql, { job, status: 'suspended', reason, atMs });
}

function reopenJob(sql: Sql, { job, atMs }: { job: string; atMs: number }): void {
  closeLeftovers(sql, job, atMs);
  sql.run(`UPDATE jobs SET status = 'starting', endedAtMs = NULL, error = NULL WHERE id = ?`, job);
  sql.run('DELETE FROM results WHERE job = ?', job);
}

export const jobWrites = {
  createJob(sql: Sql, { job, code }: { job: NewJob; code: BranchCode }): void {
    sql.run(
      `INSERT INTO jobs (id, name, status, size, seed, protocol, transport, every, keep, cwd, env, createdAtMs)
       VALUES (:id, :name, 'starting', :size, :seed, :protocol, :transport, :every, :keep, :cwd, :env, :createdAtMs)`,
      { ...job, env: JSON.stringify(job.env) },
    );
    insertBranch(sql, job.id, 1, null, code);
  },

  reopenJob,

  startBranch(sql: Sql, start: { job: string; baseWave: number; code: BranchCode; atMs: number }): void {
    const branch = sql.value<number>('UPDATE jobs SET branch = branch + 1 WHERE id = ? RETURNING branch', start.job)!;
    insertBranch(sql, start.job, branch, start.baseWave, start.code);
    refreshPrinted(sql, start.job);
    reopenJob(sql, start);
  },

  endRun(sql: Sql, end: RunEnd): void {
    const { job, status, reason, atMs } = end;
    insertOutput(sql, job, end.branch, end.output);
    abandonOpenWaves(sql, job, 'the job ended');
    attemptWrites.endAttempt(sql, { job, status, reason, atMs });
    if (end.restarting) return;
    sql.run('UPDATE jobs SET status = :status, endedAtMs = :atMs, error = :error, pulse = :pulse WHERE id = :job', {
      job,
      status,
      atMs,
      error: status === 'failed' ? reason : null,
      pulse: JSON.stringify(end.pulse),
    });
    observationWrites.saveSighting(sql, { job, ...end.sighting });
    if (end.result !== null) sql.run('REPLACE INTO results (job, result) VALUES (?, ?)', job, end.result);
  },

  cancelStoppedJob(sql: Sql, { job, atMs }: { job: string; atMs: number }): void {
    closeLeftovers(sql, job, atMs);
    sql.run(`UPDATE jobs SET status = 'cancelled', endedAtMs = ? WHERE id = ?`, atMs, job);
  },

  notePrinted,

  deleteJob(sql: Sql, job: string): void {
    sql.run('DELETE FROM jobs WHERE id = ?', job);
    sql.connection.exec('PRAGMA incremental_vacuum');
  },

  /** At start-up: jobs that still count as live lost their ranks with the last control plane. */
  suspendOrphans(sql: Sql, atMs: number): void {
    const orphans = sql.column<string>(
      `UPDATE jobs SET status = 'suspended', endedAtMs = ? WHERE status IN ('starting', 'running', 'recovering')
       RETURNING id`,
      atMs,
    );
    for (const job of orphans) closeLeftovers(sql, job, atMs);
  },
};
