import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Database } from './database.ts';

export const JOB = 'job';
export const CODE = { program: '/p.ts', bundle: 'a.mjs', args: '{}', overrides: '{}' };
export const PAGE = { limit: 9, order: 'asc' } as const;
export const PULSE = { step: 1, stepAtMs: 1, progress: null, gauges: {}, workedMs: 1 };

export function temporaryPath(name: string) {
  const directory = mkdtempSync(join(tmpdir(), 'wavemark-database-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return join(directory, name);
}

export function newJob(id: string) {
  const fixed = { size: 2, seed: 1, protocol: 'waves', transport: 'auto', every: '1s', keep: 2, cwd: '/' } as const;
  return { job: { ...fixed, id, name: 'name', env: {}, createdAtMs: 1 }, code: CODE };
}

export function heading(wave: number, branch = 1) {
  const open = { parent: null, attempt: 1, status: 'running', reason: null, openedAtMs: 1, durationMs: null } as const;
  return { job: JOB, wave, branch, ...open };
}

/** A wave of two ranks. Each emits `"branch.rank.index"` for the indexes from `released` up to `counts`. */
export function commitOf(wave: number, { branch = 1, released = [0, 0], counts = released, exact = true } = {}) {
  const sizes = { pauseMs: 0.5, stateBytes: 10, storedBytes: 4, loggedMessages: 0, earlyMessages: 0 };
  const state = { stage: 'done', reachedMs: {}, step: wave, markersFrom: [], markersAwaited: [], ...sizes } as const;
  return {
    heading: heading(wave, branch),
    exact,
    work: wave,
    workedMs: 1000 * wave,
    durationMs: 3,
    platform: 'here',
    pulse: PULSE,
    warnStates: counts.map((_, rank) => ({ ...state, rank })),
    ranks: counts.map((outputCount, rank) => ({
      image: { byteLength: 1, chunks: ['shared', `image-${wave}`] },
      log: rank === 0 ? { inline: 'AA==' } : { manifest: { byteLength: 1, chunks: [`log-${wave}`] } },
      outputCount,
    })),
    messages: [7, '7'].map((tag) => ({ source: 0, destination: 1, tag, sequence: 1, byteLength: 8, preview: '1' })),
    output: counts.map((count, rank) => ({
      rank,
      firstIndex: released[rank],
      values: Array.from({ length: count - released[rank] }, (_, at) => `"${branch}.${rank}.${released[rank] + at}"`),
    })),
  };
}

/** A real database, with its writing thread, that holds one job. */
export async function openWithJob(path = temporaryPath('wavemark.db')) {
  const database = await Database.open(path);
  onTestFinished(() => database.close());
  await database.write('createJob', newJob(JOB));
  return database;
}

export function branchFrom(database: Database, baseWave: number) {
  return database.write('startBranch', { job: JOB, baseWave, code: CODE, atMs: 1 });
}

/** Read page by page. */
export function outputOf(database: Database, branch: number, limit = 100, order: 'asc' | 'desc' = 'asc') {
  const rows = [];
  for (let cursor: number | undefined; ;) {
    const { items, next } = database.output.list(JOB, branch, { cursor, limit, order });
    rows.push(...items);
    if (next === null) return rows.map(({ value }) => JSON.parse(value) as string);
    cursor = Number(next);
  }
}
