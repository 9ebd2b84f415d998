import { describe, expect, test } from 'vitest';
import { simulate } from '#libs/testing';

const run = (program, ranks = 1) => simulate(program, { ranks });

test('hooks run in order, each with what the earlier ones made', async () => {
  const { result, output } = await run({
    args: { steps: 2 },
    setup: ({ rank, size, args }) => `${rank}/${size}/${args.steps}`,
    init: ({ resources, emit }) => (emit(resources), { seen: [] }),
    step: ({ state, step, args }) => (state.seen.push(step) === args.steps ? 'done' : undefined),
    finish: ({ state, step }) => ({ ...state, step }),
  });
  expect([output, result]).toEqual([[['0/1/2']], { seen: [0, 1], step: 2 }]);
});

test('a program with no hooks succeeds', async () => {
  expect(await run({}, 3)).toMatchObject({ result: null, output: [[], [], []] });
});

test('an idle rank steps again after a handler, and a done rank still runs handlers', async () => {
  const { output } = await run({
    async step({ comm, step, emit }) {
      emit(`step ${step}`);
      await comm.send(0, step, 'poke');
      return step === 0 ? 'idle' : 'done';
    },
    on: { poke: ({ emit }, { source, tag, data }) => emit(`${tag} ${data} from ${source}`) },
  });
  expect(output[0]).toEqual(['step 0', 'poke 0 from 0', 'step 1', 'poke 1 from 0']);
});

test('a handler that keeps itself busy does not starve the steps, nor they it', async () => {
  const { result } = await run({
    init: async ({ comm }) => (await comm.send(0, null, 'again'), { turns: '' }),
    step: ({ state, step }) => ((state.turns += 's'), step === 3 ? 'done' : undefined),
    on: { again: ({ comm, state }) => ((state.turns += 'h').length < 8 ? comm.send(0, null, 'again') : undefined) },
    finish: ({ state }) => state.turns,
  });
  expect(result).toBe('hshshshsh');
});

test('finish waits for the last handler message', async () => {
  const program = {
    init: async ({ comm }) => (await comm.send(comm.rank, 40, 'hop'), { hops: 0 }),
    on: {
      async hop({ comm, state }, { data }) {
        state.hops++;
        if (data > 1) await comm.send(Math.floor(Math.random() * comm.size), data - 1, 'hop');
      },
    },
    finish: ({ comm, state }) => comm.allreduce(state.hops, 'sum'),
  };
  for (let seed = 0; seed < 10; seed++) expect((await simulate(program, { ranks: 4, seed })).result).toBe(160);
});

test('emit captures its value at the call', async () => {
  const { output } = await run({
    finish({ emit }) {
      const value = { count: 1n };
      emit(value);
      value.count++;
    },
  });
  expect(output).toEqual([[{ count: 1n }]]);
});

describe('Math.random', () => {
  const program = {
    setup: () => Math.random(),
    init: ({ resources }) => ({ first: resources }),
    step({ state, resources, step, emit }) {
      emit([Math.random(), resources === state.first]);
      if (step === 49) return 'done';
    },
  };

  test('is a stream for each rank and seed', async () => {
    const draws = async (seed) => (await simulate(program, { ranks: 2, seed })).output.flat().map(([draw]) => draw);
    expect(new Set([...(await draws(1)), ...(await draws(2 ** 32 + 1))]).size).toBe(200);
  });

  test('goes on unchanged after crashes, and repeats itself in setup', async () => {
    const crashed = await simulate(program, { ranks: 2, crashes: 3 });
    expect(crashed).toMatchObject({ output: (await run(program, 2)).output, crashes: 3 });
    expect(crashed.output.flat().every(([, same]) => same)).toBe(true);
  });
});

describe('record', () => {
  test('gives a copy of the value, passes errors on, and leaves the random stream alone', async () => {
    const finish =
      (inside) =>
      async ({ record }) => {
        const original = { at: 1 };
        const copy = await record(async () => (await Promise.resolve(), inside(), original));
        const error = await record(() => Promise.reject(new RangeError('no'))).catch(String);
        return [copy, copy === original, error, Math.random()];
      };
    const { result } = await run({ finish: finish(() => Math.random()) });
    expect(result.slice(0, 3)).toEqual([{ at: 1 }, false, 'RangeError: no']);
    expect(result).toEqual((await run({ finish: finish(() => {}) })).result);
  });

  test("an error's class survives only when listed, on a first run as on a replay", async () => {
    class Listed extends Error {}
    class Unlisted extends Error {
      code = 'ENOPE';
    }
    const finish = async ({ record }) => {
      const [listed, unlisted] = await Promise.all(
        [Listed, Unlisted].map((Type) => record(() => Promise.reject(new Type('no'))).catch((error) => error)),
      );
      return [listed instanceof Listed, unlisted instanceof Unlisted, unlisted.message, unlisted.code];
    };
    expect((await run({ classes: [Listed], finish })).result).toEqual([true, false, 'no', 'ENOPE']);
  });

  test('one that loses a race does not hold up its hook', async () => {
    const finish = ({ comm, record }) => Promise.race([record(() => new Promise(() => {})), comm.allreduce(1, 'sum')]);
    expect((await run({ finish })).result).toBe(1);
  });
});

describe('a job fails, saying why, when', () => {
  test.each([
    [
      'step returns something else',
      { step: () => true },
      "step returned true. It may return nothing, 'idle' or 'done'.",
    ],
    ['init returns no object', { init: () => 5 }, 'init returned 5. It must return the state'],
    [
      'state cannot be saved',
      { init: () => ({ cells: [{ update() {} }] }) },
      'step 0: state.cells[0].update is a function',
    ],
    ['the result cannot be saved', { finish: () => () => {} }, 'result is a function'],
    [
      'an argument is changed',
      { args: { items: [1] }, step: ({ args }) => args.items.pop() },
      'Cannot delete property',
    ],
    ['state is replaced', { step: (context) => void (context.state = {}) }, 'state cannot be replaced'],
    [
      'a receive is left pending',
      { step: ({ comm }) => void comm.recv(0, 'x') },
      "returned with recv(from 0, tag 'x') still pending",
    ],
    [
      'a message is never received',
      { finish: ({ comm }) => comm.send(0, 1, 7) },
      'nobody received.\n  rank 0, step 0: tag 7 from rank 0',
    ],
    ["a handler's tag is received", { on: { x() {} }, step: ({ comm }) => comm.recv(0, 'x') }, 'go to their handler'],
    [
      'record communicates',
      { step: ({ comm, record }) => record(() => comm.barrier()) },
      'cannot be called inside record()',
    ],
    ['record is given a promise', { step: ({ record }) => record(Promise.resolve()) }, 'record takes a function'],
    ['a gauge is no number', { step: ({ gauge }) => gauge('x', '1') }, "the value must be a number, but is '1'"],
    [
      'there are too many gauges',
      { step: ({ gauge, step }) => gauge(`g${step}`, 1) },
      'step 64: RangeError: gauge: a rank may have 64',
    ],
    ['a hook waits for nothing', { step: () => new Promise(() => {}) }, 'a promise that nothing will settle'],
  ])('%s', async (_, program, expected) => {
    await expect(run(program)).rejects.toThrow(expected);
  });

  test('ranks wait for each other', async () => {
    await expect(run({ step: ({ comm }) => comm.recv((comm.rank + 1) % 2, 5) }, 2)).rejects.toThrow(
      'Deadlock: no rank can go on.\n  rank 0, step 0: waits in recv(from 1, tag 5)\n  rank 1, step 0: waits in recv(from 0, tag 5)',
    );
  });

  test('a hook throws three times', async () => {
    let tries = 0;
    const step = () => {
      tries++;
      throw new Error('boom');
    };
    await expect(run({ step })).rejects.toThrow(/boom.*Gave up after 3 tries/s);
    expect(tries).toBe(3);
  });
});

test('a call after its hook has returned is refused', async () => {
  let kept;
  await run({ finish: (context) => void (kept = context) });
  await expect(kept.comm.send(0, 1)).rejects.toThrow('send cannot be called after its hook has returned');
  expect(() => kept.emit(1)).toThrow('emit cannot be called after');
});

test('a replay waits for the loser of a race that had its message before it was aborted', async () => {
  const program = {
    init: () => ({ got: 0 }),
    async step({ comm, state, step }) {
      // Rank 1 takes five answers to a step, so it is usually in the middle of one when rank 0 saves.
      for (let answers = [0, 5, 1][comm.rank]; answers > 0; answers--) await comm.send(0, (await comm.recv(0)).data);
      if (comm.rank > 0) return step + 1 === [0, 8, 40][comm.rank] ? 'done' : undefined;
      for (; state.got < 2 * step; state.got++) await comm.recv();
      if (step === 40) return 'done';
      for (const peer of [1, 2]) await comm.send(peer, step);
      const controller = new AbortController();
      const count = () => state.got++;
      await Promise.race([1, 2].map((peer) => comm.recv(peer, 0, controller).then(count, () => {})));
      controller.abort();
      return undefined;
    },
    finish: ({ state }) => state.got,
  };
  for (let seed = 0; seed < 40; seed++) {
    expect(await simulate(program, { ranks: 3, seed, crashes: 3 })).toMatchObject({ result: 80, crashes: 3 });
  }
});
