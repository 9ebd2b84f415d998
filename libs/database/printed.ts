import { lineTo } from './lineage.ts';
import type { Sql } from './sql.ts';

/** Sets how far the current branch's output has been printed. A restart can inherit what an earlier one passed by. */
export function refreshPrinted(sql: Sql, job: string): void {
  const current = sql.value<number>('SELECT branch FROM jobs WHERE id = ?', job)!;
  const query = 'SELECT printedOutput FROM branches WHERE job = ? AND branch = ?';
  const marks = lineTo(sql, job, current, Infinity).map(({ branch, lastOutput }): number =>
    Math.min(lastOutput, sql.value<number>(query, job, branch)!),
  );
  sql.run('UPDATE jobs SET printedOutput = ? WHERE id = ?', Math.max(...marks), job);
}

/** A value has been printed, and so has all that leads to it. Its branch may no longer be the current one. */
export function notePrinted(sql: Sql, { job, printedOutput }: { job: string; printedOutput: number }): void {
  const origin = sql.value<number>(
    `SELECT branch FROM branches WHERE job = :job
       AND EXISTS (SELECT 1 FROM output WHERE job = :job AND branch = branches.branch AND firstId <= :printedOutput)
     ORDER BY branch DESC LIMIT 1`,
    { job, printedOutput },
  );
  if (origin === undefined) return;
  const update = 'UPDATE branches SET printedOutput = max(printedOutput, ?) WHERE job = ? AND branch = ?';
  for (const { branch, lastOutput } of lineTo(sql, job, origin, printedOutput))
    sql.run(update, lastOutput, job, branch);
  refreshPrinted(sql, job);
}
