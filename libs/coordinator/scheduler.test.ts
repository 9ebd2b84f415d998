import { describe, expect, test } from 'vitest';
import { chooseAim } from './aim.ts';
import { Job, restorePoint } from './job.fixture.ts';

describe('rule 2: the aim', () => {
  const aimFor = (...steps) => chooseAim(steps.map((step) => ({ step: Math.abs(step), stepping: step >= 0 })));

  test('is just ahead of ranks that step together, whatever idle ranks have done', () => {
    expect(aimFor(7, 8, 7, -500)).toEqual({ step: 9, distant: false });
    expect(aimFor(10_000, 10_900)).toEqual({ step: 10_901, distant: true });
  });

  test('is the next safe point for ranks at different rates', () => {
    expect(aimFor(100, 300).step).toBe(0);
  });

  test('is given up when a rank does not answer, so that the others are not held', () => {
    const job = new Job().start();
    job.tell({ type: 'takeWave' });
    job.report(0, { type: 'warned', wave: 1, step: 5, stepping: true });
    expect(job.commands('aim')).toEqual([]);
    job.after(1000);
    expect(job.commands('aim').map(({ step }) => step)).toEqual([0, 0]);
  });
});

describe('rule 7: commit', () => {
  test('each rank is told whose markers to await, and whether the wave is exact', () => {
    const job = new Job().start();
    job.tell({ type: 'takeWave' });
    job.save(0, { markersTo: [0, 1] });
    expect(job.commands('allSaved')).toEqual([]);
    job.save(1, { earlyMessages: 1 });
    expect(job.commands('allSaved')).toMatchObject([
      { rank: 0, exact: false, awaitMarkers: [0] },
      { rank: 1, exact: false, awaitMarkers: [0] },
    ]);
    expect(job.last('recordWarnState').state).toMatchObject({ rank: 1, stage: 'logging', markersAwaited: [0] });
    job.store(0);
    expect(job.last('commitWave')).toBeUndefined();
    job.store(1);
    expect(job.last('commitWave').commit).toMatchObject({ wave: 1, exact: false, work: 2 });
  });

  test('a wave releases the output from before its saves, and a failed commit releases none', () => {
    const job = new Job().start();
    job.report(0, { type: 'output', values: ['"a"', '"b"', '"c"'] });
    job.fillWave({ outputCount: 1 });
    job.tell({ type: 'commitFailed', wave: 1, reason: 'the disk is full' });
    expect(job.last('recordWave').record).toMatchObject({ wave: 1, status: 'abandoned', reason: 'the disk is full' });
    job.tell({ type: 'tidied' });
    expect(job.commitWave({ outputCount: 2 }).output).toEqual([{ rank: 0, firstIndex: 0, values: ['"a"', '"b"'] }]);
    expect(job.commitWave({ outputCount: 3 }).output).toEqual([{ rank: 0, firstIndex: 2, values: ['"c"'] }]);
  });

  test('a rank that cannot store abandons the wave, and the job goes on', () => {
    const job = new Job().start();
    job.tell({ type: 'takeWave' });
    job.report(1, { type: 'waveFailed', wave: 1, reason: 'no room' });
    expect(job.last('recordWave').record).toMatchObject({ status: 'abandoned', reason: 'rank 1: no room' });
    expect(job.commands('abandon')).toHaveLength(2);
    job.tell({ type: 'tidied' });
    expect(job.commitWave().wave).toBe(2);
  });
});

test('rule 8: no wave opens until every rank has caught up', () => {
  const job = new Job({ every: 10, lastWave: 4 }).start(restorePoint(4), true);
  job.tell({ type: 'takeWave' });
  job.report(0, { type: 'running', replaying: false });
  job.after(100);
  expect(job.commands('warn')).toEqual([]);
  job.report(1, { type: 'running', replaying: false });
  expect(job.last('recordWave').record).toMatchObject({ wave: 5, parent: 4 });
  expect(job.commands('warn')).toHaveLength(2);
});

describe('rule 9: finish', () => {
  test('abandons a wave that not every rank has saved, and no more open', () => {
    const job = new Job({ every: 10 }).start();
    job.after(10);
    job.save(0);
    job.standStill(['passive', 'passive']);
    expect(job.last('recordWave').record).toMatchObject({ status: 'abandoned', reason: 'the job is finishing' });
    job.tell({ type: 'tidied' });
    job.after(100);
    expect(job.commands('warn')).toHaveLength(2);
    expect(job.dispatcher.waveRefusal).toMatch(/ending/);
  });

  test('lets one that all have saved commit, and the job ends only after it', () => {
    const job = new Job().start();
    job.report(0, { type: 'output', values: ['1', '2'] });
    job.fillWave({ outputCount: 1 });
    job.standStill(['passive', 'passive']);
    job.standStill(['finished', 'finished']);
    job.standStill(['finished', 'finished']);
    expect(job.outcome).toBeUndefined();
    job.tell({ type: 'committed', wave: 1 });
    expect(job.outcome).toMatchObject({ status: 'succeeded', output: [{ rank: 0, firstIndex: 1, values: ['2'] }] });
  });
});

describe('when waves open', () => {
  test('an interval after the last one ended, and not while the store is being tidied', () => {
    const job = new Job({ every: 500 }).start();
    job.after(499);
    expect(job.dispatcher.currentWave).toBeUndefined();
    job.after(1);
    job.fillWave();
    job.tell({ type: 'committed', wave: 1 });
    job.after(600);
    expect(job.dispatcher.currentWave).toBeUndefined();
    job.tell({ type: 'tidied' });
    expect(job.dispatcher.currentWave).toBe(2);
  });

  test('never under protocol none', () => {
    const job = new Job({ protocol: 'none', every: 10 }).start();
    job.tell({ type: 'takeWave' });
    job.after(100);
    expect(job.last('recordWave')).toBeUndefined();
  });

  test('on auto, later when waves cost more and sooner when ranks fail', () => {
    const intervalMs = (costMs, failures) => {
      const job = new Job({ every: 'auto' }).start();
      for (let failure = 0; failure < failures; failure++) {
        job.lose();
        job.start();
      }
      job.tell({ type: 'takeWave' });
      job.nowMs += costMs;
      job.commitWave();
      const endedAtMs = job.nowMs;
      while (job.dispatcher.currentWave === undefined) {
        job.reportFromBoth({ type: 'heartbeat' });
        job.after(50);
      }
      return job.nowMs - endedAtMs;
    };
    expect(intervalMs(400, 0)).toBeGreaterThan(1.5 * intervalMs(100, 0));
    expect(intervalMs(100, 3)).toBeLessThan(0.6 * intervalMs(100, 0));
  });
});

test('a flood of output brings the wave forward, and is held back while that commits', () => {
  const job = new Job({ every: 30_000 }).start();
  const flood = { type: 'output', values: ['x'.repeat(40 * 2 ** 20)] };
  job.report(0, flood);
  expect(job.dispatcher.currentWave).toBeUndefined();
  job.report(0, flood);
  expect(job.dispatcher.currentWave).toBe(1);
  job.fillWave({ outputCount: 2 });
  job.report(1, flood);
  expect(job.commands('outputTaken').map(({ rank }) => rank)).toEqual([0, 0]);
  job.tell({ type: 'committed', wave: 1 });
  expect(job.commands('outputTaken').map(({ rank }) => rank)).toEqual([0, 0, 1]);
});
