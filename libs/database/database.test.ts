import { readFileSync, statSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { Database } from './database.ts';
import {
  JOB,
  PAGE,
  branchFrom,
  commitOf,
  heading,
  newJob,
  openWithJob,
  outputOf,
  temporaryPath,
} from './history.fixture.ts';
import { lockFile } from './lock.ts';
import { migrate } from './migrate.ts';
import { Sql } from './sql.ts';
import { commitGroup } from './writes.ts';

const logs = (lines: string[], keptLines = 100) => ({
  job: JOB,
  kept: { lines: keptLines, bytes: Infinity },
  batches: [{ rank: 0, attempt: 1, stream: 'stdout' as const, atMs: 1, lines }],
});

describe('opening', () => {
  test('the file is private, and its history survives a reopening', async () => {
    const path = temporaryPath('wavemark.db');
    const first = await openWithJob(path);
    void first.writeSoon('recordWave', heading(1));
    await first.close();
    const second = await Database.open(path);
    expect(second.waves.lastNumber(JOB)).toBe(1);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    await second.close();
  });

  test("a deleted job's environment does not stay in the file", async () => {
    const path = temporaryPath('wavemark.db');
    const database = await openWithJob(path);
    const { job, code } = newJob('secretive');
    await database.write('createJob', { job: { ...job, env: { KEY: 'open sesame' } }, code });
    await database.write('deleteJob', 'secretive');
    await database.close();
    expect(readFileSync(path).includes('open sesame')).toBe(false);
  });

  test('a database from a newer release is refused', async () => {
    const path = temporaryPath('wavemark.db');
    new Sql(path).connection.exec('PRAGMA user_version = 999').close();
    await expect(Database.open(path)).rejects.toThrow(/newer Wavemark \(schema 999/);
  });

  test('a lock is private, and has one holder at a time', () => {
    const path = temporaryPath('lock');
    const lock = lockFile(path)!;
    expect(lockFile(path)).toBeUndefined();
    expect(statSync(path).mode & 0o777).toBe(0o600);
    lock.release();
    expect(lockFile(path)!.release()).toBeUndefined();
  });
});

describe('writing', () => {
  test('a failed commit leaves no trace, and its neighbours in the group succeed', async () => {
    const database = await openWithJob();
    const outcomes = await Promise.allSettled([
      database.write('commitWave', commitOf(1, { counts: [1, 1] })),
      // It releases the same output again.
      database.write('commitWave', commitOf(2, { counts: [2, 2] })),
      database.write('appendLogs', logs(['after'])),
    ]);
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(database.waves.find(JOB, 2)).toBeUndefined();
    expect(outputOf(database, 1)).toEqual(['1.0.0', '1.1.0']);
    expect(database.logs.lastId(JOB)).toBe(1);
  });

  test('when the database is full, only the write that does not fit fails, until there is room', () => {
    const sql = new Sql(temporaryPath('wavemark.db'));
    migrate(sql);
    sql.connection.pragma(`max_page_count = ${sql.value<number>('PRAGMA page_count')! + 2}`);
    const large = { name: 'appendLogs', input: logs(['x'.repeat(100_000)]) } as const;
    const outcomes = commitGroup(sql, [{ name: 'createJob', input: newJob(JOB) }, large]);
    expect(outcomes).toEqual([{ result: undefined }, { failure: 'database or disk is full' }]);
    sql.connection.pragma('max_page_count = 1000');
    expect(commitGroup(sql, [large])).toEqual([{ result: undefined }]);
    sql.connection.close();
  });

  test('lazy writes with one key become one, and keep their place before later writes', async () => {
    const database = await openWithJob();
    void database.writeSoon('appendLogs', logs(['old']), 'key');
    void database.writeSoon('appendLogs', logs(['new']), 'key');
    await database.write('appendLogs', logs(['last']));
    expect(database.logs.list(JOB, PAGE).items.map(({ line }) => line)).toEqual(['new', 'last']);
  });

  test('a write after closing is refused', async () => {
    const database = await openWithJob();
    await database.close();
    await expect(database.write('flush', null)).rejects.toThrow('it is closed');
  });
});

describe('jobs', () => {
  test('a job that was live at a crash is suspended, with its open wave and attempt closed', async () => {
    const database = await openWithJob();
    const start = {
      job: JOB,
      attempt: 1,
      branch: 1,
      cause: 'start',
      fromWave: null,
      startedAtMs: 1,
      undoneMs: null,
    } as const;
    await database.write('startAttempt', start);
    await database.write('commitWave', commitOf(1));
    await database.write('recordWave', heading(2));
    await database.write('suspendOrphans', 9);
    expect(database.jobs.find(JOB)).toMatchObject({ status: 'suspended', endedAtMs: 9 });
    expect(database.waves.list(JOB, PAGE).items.map(({ status }) => status)).toEqual(['committed', 'abandoned']);
    expect(database.attempts.list(JOB, PAGE).items).toMatchObject([{ status: 'suspended', endedAtMs: 9 }]);
  });

  test('only the newest log lines stay, under their own numbers', async () => {
    const database = await openWithJob();
    await database.write('appendLogs', logs(['a', 'b', 'c'], 2));
    await database.write('appendLogs', logs(['d'], 2));
    expect(database.logs.list(JOB, PAGE).items).toMatchObject([
      { id: 3, line: 'c' },
      { id: 4, line: 'd' },
    ]);
  });

  test('a page of large items ends early', async () => {
    const database = await openWithJob();
    await database.write('appendLogs', logs(Array.from({ length: 3 }, () => 'x'.repeat(3 * 2 ** 20))));
    expect(database.logs.list(JOB, PAGE).next).toBe('2');
  });

  test('deleting a job gives its space back', async () => {
    const path = temporaryPath('wavemark.db');
    const database = await openWithJob(path);
    await database.write('commitWave', commitOf(1, { counts: [20_000, 20_000] }));
    await branchFrom(database, 1);
    await database.write('deleteJob', JOB);
    await database.close();
    expect(statSync(path).size).toBeLessThan(200_000);
  });
});

test('no read sorts, or scans a table that grows with history', async () => {
  const path = temporaryPath('wavemark.db');
  const database = await openWithJob(path);
  await database.write('commitWave', commitOf(1, { counts: [1, 1] }));
  await branchFrom(database, 1);
  await database.write('appendLogs', logs(['a']));
  const spies = (['get', 'all', 'each', 'value', 'column'] as const).map((name) => vi.spyOn(Sql.prototype, name));
  const { jobs, waves, output, attempts } = database;
  const page = PAGE;
  jobs.list({ ...page, status: 'failed' });
  jobs.list(page);
  jobs.idsNamed('name', 2);
  jobs.count('running');
  attempts.list(JOB, page);
  database.logs.list(JOB, page);
  database.logs.lastId(JOB);
  output.list(JOB, 2, page);
  output.releasedSince(JOB, 2, [0]);
  waves.list(JOB, page);
  waves.messages(JOB, 1, page);
  waves.warnStates(JOB, 1);
  waves.head(JOB, 2);
  waves.kept(JOB, 2);
  waves.load(JOB, 1);
  waves.newest(JOB, 'committed');
  waves.timeline(JOB, { spans: 5 });
  waves.list(JOB, { ...page, order: 'desc', status: 'damaged' });
  output.count(JOB, 2);
  output.list(JOB, 2, { ...page, order: 'desc', rank: 1 });
  output.list(JOB, 2, { ...page, attempt: 1, search: 'a' });
  database.logs.list(JOB, { ...page, order: 'desc', rank: 0 });
  database.observations.samples(JOB);
  waves.hasEverCommitted(JOB);
  waves.chunksInUse(JOB);
  // The plan does not show that a maximum is one step in its index.
  const queries = spies.flatMap(({ mock }) => mock.calls).filter(([text]) => !text.startsWith('SELECT max(wave)'));
  vi.restoreAllMocks();

  const sql = new Sql(path, { readonly: true });
  const steps = queries.flatMap(([text, ...values]) =>
    sql.all<{ detail: string }>(`EXPLAIN QUERY PLAN ${text}`, ...values),
  );
  sql.connection.close();
  expect(queries.length).toBeGreaterThan(18);
  expect(
    steps.filter(({ detail }) => /^SCAN (?!chunk|CONSTANT ROW)|TEMP B-TREE|SEARCH waves .*\(job=\?\)$/.test(detail)),
  ).toEqual([]);
});
