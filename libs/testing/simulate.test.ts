import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { simulate } from './index.ts';

class Tally {
  count = 0;
}

const racy = {
  args: { steps: 30 },
  classes: [Tally],
  init: () => new Tally(),
  async step({ comm, state, args, step, emit }) {
    await comm.send((comm.rank + 1 + (step % 2)) % comm.size, new Date().getTime() + performance.now());
    const { source, data } = await comm.recv();
    emit([source, data, Math.random()]);
    if (++state.count === args.steps) return 'done';
  },
  finish: ({ state }) => state,
};

test('a seed decides the whole run, clocks and wildcards too, also when runs overlap', async () => {
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => simulate(racy, { ranks: 3, seed, crashes: 2 })),
  );
  expect(first).toEqual(again);
  expect(first.output).not.toEqual(other.output);
  expect(first.result).toBeInstanceOf(Tally);
});

test('every crash that was asked for happens, even in an empty program', async () => {
  expect((await simulate({}, { ranks: 2, crashes: 3 })).crashes).toBe(3);
  const run = await simulate(racy, { ranks: 3, args: { steps: 400 }, crashes: 8 });
  expect(run).toMatchObject({ crashes: 8, result: { count: 400 } });
  expect(run.output.map(({ length }) => length)).toEqual([400, 400, 400]);
});

test('real timers and files work, also while a receive is pending', async () => {
  const program = {
    setup: async () => (await readFile(import.meta.filename)).length,
    async finish({ comm, resources, record }) {
      const reply = comm.recv();
      await sleep(250);
      await comm.send(1 - comm.rank, resources > 0 && (await record(() => sleep(2, 'slept'))));
      return (await reply).data;
    },
  };
  expect((await simulate(program, { ranks: 2 })).result).toBe('slept');
});

test('the real globals are back afterwards, after a failure too', async () => {
  const before = [Math.random, Date];
  await expect(simulate({ step: () => 1 }, { ranks: 1, seed: 5 })).rejects.toThrow(
    /step returned 1.*\nThe simulation's seed was 5/,
  );
  expect([Math.random, Date]).toEqual(before);
});

test.each([
  [{ ranks: 0 }, 'ranks must be a whole number from 1'],
  [{ ranks: 1, args: { steps: '1' } }, '"steps" must be of type number, but is of type string'],
  [{ ranks: 1, crashes: -1 }, 'crashes must be'],
  [{ ranks: 1, args: { stpes: 1 } }, 'no argument "stpes". It has: steps.'],
])('%j is refused', async (options, expected) => {
  await expect(simulate(racy, options)).rejects.toThrow(expected);
});
