import { describe, expect, test } from 'vitest';
import { Job, restorePoint } from './job.fixture.ts';

describe('recovery', () => {
  test('a lost rank abandons the open wave and starts an attempt from the last good one', () => {
    const job = new Job().start();
    job.tell({ type: 'takeWave' });
    expect(job.lose().map(({ type }) => type)).toContain('findRestorePoint');
    expect(job.last('recordWave').record).toMatchObject({ status: 'abandoned', reason: 'rank 1 was killed' });
    job.tell({ type: 'restoreFrom', from: restorePoint(1) });
    expect(job.last('startAttempt')).toMatchObject({ attempt: 2, from: { wave: 1 } });
  });

  test("an older attempt's reports and losses are refused", () => {
    const job = new Job().start();
    job.lose();
    job.start();
    const report = { type: 'failed', kind: 'fatal', step: 0, work: 0, message: 'stale' };
    expect(job.tell({ type: 'report', rank: 0, attempt: 1, report })).toEqual([]);
    expect(job.tell({ type: 'rankLost', rank: 0, attempt: 1, reason: 'was killed' })).toEqual([]);
  });

  test('any number of restarts while waves advance, and three without', () => {
    const job = new Job().start();
    for (let work = 1; work <= 50; work++) {
      job.commitWave({ work });
      job.lose();
      job.start();
    }
    job.commitWave({ work: 51 });
    for (let restart = 0; restart < 3; restart++) {
      job.lose();
      job.start();
      job.commitWave({ work: 51 });
    }
    expect(job.outcome).toBeUndefined();
    job.lose();
    expect(job.outcome.error).toBe('rank 1 was killed\nGave up after 3 restarts with no new wave.');
  });

  test('a throw at the same place fails the job on the third try, though other ranks advance', () => {
    const job = new Job().start();
    for (const work of [1, 2, 3]) {
      expect(job.outcome).toBeUndefined();
      job.commitWave({ work });
      job.report(work % 2, { type: 'failed', kind: 'threw', step: 9, work: 9, message: 'boom' });
      job.start();
    }
    expect(job.outcome.error).toBe('rank 1, step 9: boom\nGave up after 3 tries.');
  });

  test.each(['damaged', 'diverged'])('a %s wave is marked, and with no good one left the job stops', (kind) => {
    const job = new Job().start(restorePoint(3));
    job.report(1, { type: 'failed', kind, step: 4, work: 4, message: 'no good' });
    expect(job.last('markDamaged')).toMatchObject({ wave: 3, reason: expect.stringContaining('rank 1, step 4') });
    job.tell({ type: 'restoreFrom', from: 'none' });
    expect(job.outcome.error).toMatch(/no good\nNo good wave is left/);
  });

  test('a silent rank is evicted within ten seconds', () => {
    const job = new Job().start();
    while (!job.last('evict')) {
      job.report(0, { type: 'heartbeat' });
      job.after(250);
    }
    expect(job.nowMs).toBeLessThanOrEqual(10_000);
    expect(job.last('attemptFailed').reason).toBe('rank 1 stopped answering');
  });

  test('time in which the control plane stood still is not held against the ranks', () => {
    const job = new Job().start();
    expect(job.after(3_600_000)).toEqual([]);
  });
});

describe('rule 10: output after a fallback', () => {
  const fallBack = () => new Job().start(restorePoint(1, { releasedSince: [['1', '2'], []] }));

  test('equal repeats are dropped', () => {
    const job = fallBack();
    job.report(0, { type: 'output', values: ['1'] });
    expect(job.commitWave({ outputCount: 1 }).output).toEqual([]);
    job.report(0, { type: 'output', values: ['2', '3'] });
    expect(job.commitWave({ outputCount: 3 }).output).toEqual([{ rank: 0, firstIndex: 2, values: ['3'] }]);
  });

  test('another value stops the job', () => {
    const job = fallBack();
    job.report(0, { type: 'output', values: ['1', '7'] });
    expect(job.outcome.error).toMatch(/wave 1, rank 0 emitted 7 where it had already released 2/);
  });

  test('so does an end that comes too soon', () => {
    const job = fallBack();
    job.standStill(['finished', 'finished']);
    expect(job.outcome.error).toMatch(/rank 0 ended where it had already released 1/);
  });
});

describe('standing still', () => {
  test('nothing is concluded while a message is in flight', () => {
    const job = new Job().start();
    job.still(0, 'passive', { framesSent: 1 });
    job.still(1, 'passive');
    expect(job.commands('rollCall')).toEqual([]);
  });

  test('counters that balance by chance do not survive the roll call', () => {
    const job = new Job().start();
    for (const rank of [0, 1]) job.still(rank, 'passive');
    job.still(0, 'passive', { round: 1, framesSent: 1, framesArrived: 1 });
    job.still(1, 'passive', { round: 1 });
    expect(job.commands('finish')).toEqual([]);
    expect(job.commands('rollCall').at(-1).round).toBe(2);
  });

  test('a deadlock names who waits for what', () => {
    const job = new Job().start();
    job.standStill(['waiting', 'passive'], [{ detail: 'recv(from 1, tag 0)' }, {}]);
    expect(job.outcome.error).toBe(
      'Deadlock: no rank can go on.\n  rank 0, step 3: waits in recv(from 1, tag 0)\n  rank 1, step 3: is idle or done',
    );
  });

  test('a stall with a replay outstanding is a divergence', () => {
    const job = new Job().start(restorePoint(2), true);
    job.standStill(['passive', 'passive'], [{}, { replayOutstanding: 'its journal is not used up' }]);
    expect(job.last('markDamaged').reason).toMatch(/^Divergence in wave 2.*rank 1, step 3: its journal/s);
    expect(job.commands('finish')).toEqual([]);
  });

  test('no rank leaves until all have finished', () => {
    const job = new Job().start();
    job.report(0, { type: 'result', value: '42' });
    job.still(0, 'finished');
    expect(job.outcome).toBeUndefined();
    job.standStill(['finished', 'finished']);
    expect(job.outcome).toEqual({ status: 'succeeded', result: '42', output: [] });
  });
});

describe('suspend', () => {
  test('takes a last wave, and another when that one is not exact', () => {
    const job = new Job().start();
    job.tell({ type: 'suspend' });
    job.commitWave({ earlyMessages: 1 });
    expect(job.outcome).toBeUndefined();
    expect(job.commitWave().wave).toBe(2);
    expect(job.outcome).toEqual({ status: 'suspended' });
  });

  test('settles for the third', () => {
    const job = new Job().start();
    job.tell({ type: 'suspend' });
    for (let wave = 0; wave < 3; wave++) job.commitWave({ earlyMessages: 1 });
    expect(job.outcome).toEqual({ status: 'suspended' });
  });
});
