import type { Sql } from './sql.ts';

/** A wave from which a later branch grew. */
export interface Fork {
  readonly branch: number;
  readonly wave: number;
  /** JSON text. */
  readonly outputCounts: string;
  readonly lastOutput: number;
}

/** The forks that lead to a branch, oldest first. */
export function forksTo(sql: Sql, job: string, branch: number): Fork[] {
  const forks: Fork[] = [];
  for (let fork = baseOf(sql, job, branch); fork; fork = baseOf(sql, job, fork.branch)) forks.push(fork);
  return forks.toReversed();
}

/** The stretches of output that make up a branch, oldest first, with the branch's own ending at `lastOutput`. */
export function lineTo(sql: Sql, job: string, branch: number, lastOutput: number): Omit<Fork, 'wave'>[] {
  return [...forksTo(sql, job, branch), { branch, lastOutput, outputCounts: '[]' }];
}

/** For a branch and each that leads to it, the last wave that is in its line. */
export function lineEnds(sql: Sql, job: string, branch: number): Map<number, number> {
  return new Map(forksTo(sql, job, branch).map((fork): [number, number] => [fork.branch, fork.wave])).set(
    branch,
    Infinity,
  );
}

export function baseOf(sql: Sql, job: string, branch: number): Fork | undefined {
  return sql.get(
    `SELECT waves.branch, wave, outputCounts, lastOutput
     FROM branches JOIN waves ON waves.job = branches.job AND wave = baseWave
     WHERE branches.job = ? AND branches.branch = ?`,
    job,
    branch,
  );
}
