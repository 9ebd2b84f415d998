import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { job, openAll, startAttempt, startJob, startRank, until } from './cluster.fixture.ts';
import { randomSizes } from './frames.fixture.ts';
import { MAX_FRAME_BYTES } from './ring.ts';

const MiB = 2 ** 20;

describe.each(['shm', 'tcp'] as const)('%s', (kind) => {
  describe('frames', () => {
    test('arrive whole and in order while all ranks send to all', async () => {
      const ranks = await startJob(kind, 3);
      const peersOf = (rank: number) => [0, 1, 2].filter((peer) => peer !== rank);
      const results = await Promise.all(ranks.map(({ call }, rank) => call('exchange', peersOf(rank), 8000)));
      for (const [rank, frames] of results.entries()) {
        for (const peer of peersOf(rank)) {
          const sizes = frames.filter(([source]) => source === peer).map(([, byteLength]) => byteLength);
          expect(sizes).toEqual([...randomSizes(peer + 1, 8000)]);
        }
      }
      expect(ranks.flatMap(({ broken }) => broken)).toEqual([]);
    });

    test('arrive while their sender spins for ever', async () => {
      const [sender, receiver] = await startJob(kind, 2);
      const sizes = [8, 0, 20 * MiB, 3];
      void sender.call('sendThenSpin', 1, sizes);
      expect(await receiver.call('receive', 4)).toEqual(sizes.map((byteLength) => [0, byteLength]));
    });

    test('wait for a rank that has not connected yet', async () => {
      const [early, late] = [startRank(), startRank()];
      const addresses = await openAll(kind, [early, late]);
      await early.call('start', addresses);
      await early.call('send', 1, 300_000);
      await late.call('start', addresses);
      expect(await late.call('receive', 1)).toEqual([[0, 300_000]]);
    });

    test('can be sent while one that has arrived is being read', async () => {
      const [first, second] = await startJob(kind, 2);
      void second.call('echo', 2000);
      const frames = await first.call('exchange', [1], 2000);
      expect(frames.map(([, byteLength]) => byteLength)).toEqual([...randomSizes(1, 2000)]);
    });

    test('may be as large as the limit and no larger', async () => {
      const [sender, receiver] = await startJob(kind, 2);
      await expect(sender.call('sendMarked', 1, MAX_FRAME_BYTES + 1)).rejects.toThrow('in several parts');
      await sender.call('sendMarked', 1, MAX_FRAME_BYTES);
      expect(await receiver.call('receiveMarked')).toEqual([2 ** 30 + 1024, 1, 2]);
    });

    test('with a bad rank or length are refused, and the channel goes on', async () => {
      const [sender, receiver] = await startJob(kind, 2);
      await sender.call('send', 1, 1);
      for (const peer of [0, 2, -1, 0.5]) await expect(sender.call('send', peer, 8)).rejects.toThrow('no channel');
      for (const bytes of [-1, 1.5, 2 ** 32])
        await expect(sender.call('send', 1, bytes)).rejects.toThrow('cannot send');
      await sender.call('send', 1, 2);
      expect((await receiver.call('receive', 2)).map(([, byteLength]) => byteLength)).toEqual([1, 2]);
    });
  });

  describe('waiting', () => {
    test.each(['nap', 'sleep', 'napWhileArmed', 'yield'] as const)('by %s loses no wake-up', async (wait) => {
      const ranks = await startJob(kind, 2);
      const rounds = wait === 'yield' ? 100 : 2000;
      const counts = await Promise.all(ranks.map(({ call }, rank) => call('rally', 1 - rank, rounds, wait)));
      expect(counts).toEqual([rounds, rounds]);
    });

    test('ends at once after an earlier wake, which counts once', async () => {
      const [{ call }] = await startJob(kind, 1);
      expect(await call('nap', 15)).toBe(false);
      await call('wake');
      expect(await call('nap', 0)).toBe(true);
      expect(await call('nap', 1)).toBe(false);
      await call('wake');
      await call('sleep');
      expect(await call('nap', 1)).toBe(false);
    });

    test('ends on a wake that comes at any moment', async () => {
      const [{ call }] = await startJob(kind, 1);
      for (let round = 0; round < 100; round++) {
        expect((await Promise.all([call('nap', 3_600_000), call('wake')]))[0]).toBe(true);
        await Promise.all([call('sleep'), call('wake')]);
      }
    });

    test('calls only the latest sleeper', async () => {
      const [{ call }] = await startJob(kind, 1);
      expect((await Promise.all([call('sleepTwice'), call('wake')]))[0]).toEqual(['second']);
    });

    test('does not keep a Worker alive or stop it from being terminated', async () => {
      const [sleeper, napper] = await startJob(kind, 2);
      await sleeper.call('send', 1, 20 * MiB);
      await sleeper.call('armSleep');
      await expect(sleeper.call('release')).resolves.toBeUndefined();
      await napper.call('receive', 1);
      void napper.call('nap', 3_600_000);
      await delay(20);
      await expect(napper.call('close')).resolves.toBeUndefined();
    });
  });

  describe('faults', () => {
    test.each([{ secret: 'another' }, { attempt: 2 }, { attempt: 4 }])('a sender with %o is refused', async (other) => {
      const [stranger, receiver] = [startRank(), startRank()];
      const addresses = [
        await stranger.call('open', { ...job, ...other, kind, rank: 0, size: 2 }),
        await receiver.call('open', { ...job, kind, rank: 1, size: 2 }),
      ];
      for (const { call } of [stranger, receiver]) await call('start', addresses);
      await stranger.call('send', 1, 8);
      await until(() => expect(stranger.broken).toEqual([{ peer: 1, reason: expect.stringMatching('attempt') }]));
      expect(await receiver.call('poll')).toBe(false);
      expect(receiver.broken).toEqual([]);
    });

    test("an older attempt's address leads nowhere", async () => {
      const [stale, moved] = [startRank(), startRank()];
      const addresses = await openAll(kind, [stale, moved]);
      await moved.call('close');
      const address = await moved.call('open', { ...job, attempt: job.attempt + 1, kind, rank: 1, size: 2 });
      await moved.call('start', [addresses[0], address]);
      await stale.call('start', addresses);
      await stale.call('send', 1, 8);
      await until(() => expect(stale.broken).toMatchObject([{ peer: 1 }]));
      expect(await moved.call('poll')).toBe(false);
    });

    test.each(['before', 'after'])('a peer that dies %s first use is reported once', async (when) => {
      const [survivor, victim, bystander] = await startJob(kind, 3);
      if (when === 'after') await Promise.all([survivor.call('rally', 1, 1, 'nap'), victim.call('rally', 0, 1, 'nap')]);
      await victim.kill();
      for (const byteLength of [8, MiB, 8, 5 * MiB]) await survivor.call('send', 1, byteLength);
      await until(() => expect(survivor.broken).not.toEqual([]));
      await survivor.call('send', 1, 8);
      await survivor.call('send', 2, 8);
      expect(await bystander.call('receive', 1)).toEqual([[0, 8]]);
      expect(survivor.broken).toMatchObject([{ peer: 1 }]);
    });
  });

  describe.runIf(process.platform === 'linux')('resources', () => {
    test('are all freed, wherever the Worker is stopped', async () => {
      const ranks = [startRank(), startRank()];
      const cycle = async (attempt: number) => {
        await startAttempt(kind, ranks, attempt);
        // Every third attempt is stopped while its Workers are still starting.
        if (attempt % 3 > 0) await Promise.all(ranks.map(({ call }, rank) => call('rally', 1 - rank, 1, 'sleep')));
        for (const [rank, { call }] of ranks.entries()) void call('churn', 1 - rank);
        await delay((attempt * 7) % 40);
        await Promise.all(ranks.map(({ call }) => call('close')));
      };
      await cycle(1);
      const before = await ranks[0].call('usage');
      for (let attempt = 2; attempt < 32; attempt++) await cycle(attempt);
      const after = await ranks[0].call('usage');
      expect(after).toMatchObject({ fds: before.fds, sharedMappings: 0 });
      expect(after.virtualGiB).toBeLessThan(before.virtualGiB + 2);
    });

    test('of a large frame are given back while the channel is idle', async () => {
      const ranks = await startJob(kind, 2);
      const usedMiB = async () => {
        const usages = await Promise.all(ranks.map(({ call }) => call('usage')));
        return usages.reduce((sum, usage) => sum + (kind === 'shm' ? usage.segmentMiB : usage.residentMiB), 0);
      };
      await Promise.all(ranks.map(({ call }, rank) => call('rally', 1 - rank, 1, 'nap')));
      const beforeMiB = await usedMiB();
      await ranks[0].call('send', 1, 200 * MiB);
      await ranks[1].call('receiveMarked');
      expect(await usedMiB()).toBeGreaterThan(beforeMiB + 190);
      void ranks[1].call('receive', 1, 'sleep');
      await until(async () => expect(await usedMiB()).toBeLessThan(beforeMiB + 100));
    });
  });
});

test('without koffi there is no shared memory, and TCP works', async () => {
  const ranks = [startRank('without-koffi'), startRank('without-koffi')];
  expect(await startRank().call('sharedMemoryAvailable')).toBe(true);
  expect(await ranks[0].call('sharedMemoryAvailable')).toBe(false);
  await expect(openAll('shm', ranks)).rejects.toThrow('Use the tcp transport');
  await startAttempt('tcp', ranks);
  expect(await Promise.all(ranks.map(({ call }, rank) => call('rally', 1 - rank, 10, 'yield')))).toEqual([10, 10]);
});

test('a process survives the termination of Workers that are loading koffi', async () => {
  expect(await startRank().call('stopWhileLoading', 60)).toBeGreaterThan(0);
});
