import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { JOB, PAGE, branchFrom, commitOf, heading, newJob, openWithJob, outputOf } from './history.fixture.ts';

async function withWaves(count: number) {
  const database = await openWithJob();
  for (let wave = 1; wave <= count; wave++) {
    await database.write('commitWave', commitOf(wave, { released: [wave - 1, 0], counts: [wave, 0] }));
  }
  return database;
}

describe('waves', () => {
  test('a commit gives back its snapshots, its sums and its messages', async () => {
    const database = await openWithJob();
    const commit = commitOf(1, { counts: [2, 1] });
    await database.write('commitWave', commit);
    expect(database.waves.load(JOB, 1)).toEqual({ work: 1, ranks: commit.ranks });
    expect(database.waves.find(JOB, 1)).toMatchObject({ exact: true, pauseMs: 0.5, stateBytes: 20, loggedMessages: 2 });
    expect(database.waves.messages(JOB, 1, PAGE).items).toEqual(commit.messages);
  });

  test('an expired wave keeps its row and loses its messages and its own chunks; a pinned one stays', async () => {
    const database = await withWaves(2);
    await database.write('pinWave', { job: JOB, wave: 2, pinned: true });
    expect(await database.write('expireWaves', { job: JOB, waves: [1, 2] })).toEqual([1]);
    expect(database.waves.find(JOB, 1)).toMatchObject({ status: 'expired', stateBytes: 20 });
    expect(database.waves.messages(JOB, 1, PAGE).items).toEqual([]);
    expect(database.waves.chunksInUse(JOB)).toEqual(new Set(['shared', 'image-2', 'log-2']));
    expect(await database.write('pinWave', { job: JOB, wave: 1, pinned: true })).toBe(false);
  });

  test('a tag filter matches the number and the string', async () => {
    const database = await withWaves(1);
    const tags = (filter: object) =>
      database.waves.messages(JOB, 1, { ...PAGE, ...filter }).items.map(({ tag }) => tag);
    expect([tags({ tag: '7', source: 0 }), tags({ tag: '8' }), tags({ destination: 0 })]).toEqual([[7, '7'], [], []]);
  });

  test('warn states go once a wave is old and holds no state', async () => {
    const database = await withWaves(3);
    await database.write('expireWaves', { job: JOB, waves: [2, 3] });
    await database.write('commitWave', commitOf(1002, { released: [3, 0] }));
    expect([1, 2, 3].map((wave) => database.waves.warnStates(JOB, wave).length)).toEqual([2, 0, 2]);
  });

  test('a pin on an open wave lasts through its commit', async () => {
    const database = await openWithJob();
    await database.write('recordWave', heading(1));
    await database.write('pinWave', { job: JOB, wave: 1, pinned: true });
    await database.write('commitWave', commitOf(1));
    expect(database.waves.find(JOB, 1)?.pinned).toBe(true);
  });
});

describe('branches', () => {
  test('the head falls back as far as the base of its branch, and never to another wave', async () => {
    const database = await withWaves(3);
    await branchFrom(database, 2);
    await database.write('commitWave', commitOf(4, { branch: 2, released: [2, 0] }));
    expect(database.waves.head(JOB, 2)?.wave).toBe(4);
    await database.write('markDamaged', { job: JOB, wave: 4, reason: 'a byte flipped' });
    expect(database.waves.head(JOB, 2)?.wave).toBe(2);
    expect(database.waves.head(JOB, 2, new Set([2]))).toBeNull();
    expect(database.waves.hasEverCommitted(JOB)).toBe(true);
  });

  test('a line holds the waves that lead to a branch and not those after the fork', async () => {
    const database = await withWaves(3);
    await branchFrom(database, 2);
    await database.write('commitWave', commitOf(4, { branch: 2, released: [2, 0] }));
    const line = database.waves.kept(JOB, 2).filter(({ inLine }) => inLine);
    expect(line.map(({ wave }) => wave)).toEqual([4, 2, 1]);
  });

  test('the spans of a timeline count every wave once, and never cross into another branch', async () => {
    const database = await withWaves(5);
    await database.write('expireWaves', { job: JOB, waves: [1, 2] });
    await branchFrom(database, 3);
    await database.write('recordWave', { ...heading(6, 2), status: 'abandoned' });
    await database.write('recordWave', heading(7, 2));
    expect(database.waves.timeline(JOB, { spans: 2 })).toMatchObject({
      spans: [
        { branch: 1, firstWave: 1, lastWave: 4, expired: 2, committed: 2 },
        { branch: 1, firstWave: 5, lastWave: 5, expired: 0, committed: 1 },
        { branch: 2, firstWave: 6, lastWave: 7, expired: 0, abandoned: 1, running: 1 },
      ],
      branches: [{ baseWave: null }, { baseWave: 3, firstWave: 6 }],
    });
    expect(database.waves.timeline(JOB, { spans: 9, from: 5, to: 6 }).spans).toHaveLength(2);
    expect([2, 5].map((wave) => database.waves.commonAncestor(JOB, 2, { wave, branch: 1 }))).toEqual([2, 3]);
  });

  test('a branch from a wave taken after a fallback leaves out what that wave does not cover', async () => {
    const database = await withWaves(3);
    expect(database.output.releasedSince(JOB, 1, [1, 0])).toEqual([['"1.0.1"', '"1.0.2"'], []]);
    await database.write('commitWave', { ...commitOf(4, { counts: [2, 0] }), output: [] });
    await branchFrom(database, 4);
    await database.write('commitWave', commitOf(5, { branch: 2, released: [2, 0], counts: [3, 0] }));
    expect(outputOf(database, 2)).toEqual(['1.0.0', '1.0.1', '2.0.2']);
  });

  test('whatever the tree of restarts, output is that of the path to the branch, at any page size', async () => {
    const database = await openWithJob();
    const move = fc.record({ fork: fc.option(fc.nat(), { freq: 2 }), emitted: fc.tuple(fc.nat(3), fc.nat(3)) });
    const property = fc.asyncProperty(
      fc.array(move, { maxLength: 12 }),
      fc.integer({ min: 1, max: 5 }),
      async (moves, limit) => {
        await database.write('deleteJob', JOB);
        await database.write('createJob', newJob(JOB));
        const waves: { counts: number[]; output: string[] }[] = [];
        let head = { counts: [0, 0], output: [] as string[] };
        let branch = 1;
        for (const { fork, emitted } of moves) {
          if (fork !== null && waves.length > 0) {
            head = waves[fork % waves.length];
            branch++;
            await branchFrom(database, (fork % waves.length) + 1);
          }
          const counts = head.counts.map((count, rank) => count + emitted[rank]);
          const commit = commitOf(waves.length + 1, { branch, released: head.counts, counts });
          await database.write('commitWave', commit);
          const fresh = commit.output.flatMap(({ values }) => values.map((value) => JSON.parse(value) as string));
          head = { counts, output: [...head.output, ...fresh] };
          waves.push(head);
          expect(outputOf(database, branch, limit)).toEqual(head.output);
          expect(outputOf(database, branch, limit, 'desc')).toEqual(head.output.toReversed());
          expect(database.output.count(JOB, branch)).toBe(head.output.length);
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
