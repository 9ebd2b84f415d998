import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { simulate } from '#libs/testing';
import { errorOf, onRanks } from './ranks.fixture.ts';

const SIZES = Array.from({ length: 17 }, (_, index) => index + 1);
const range = (length) => Array.from({ length }, (_, index) => index);
const fold = (values, combine) => values.reduce((left, right) => combine(left, right));

/** Operands, each with an operator and that operator written plainly. Integers keep every order of summing exact. */
const KINDS = {
  number: { make: (key) => key * 7 - 40, op: 'sum', model: (a, b) => a + b },
  bigint: { make: (key) => 2n ** 70n + BigInt(key), op: 'xor', model: (a, b) => a ^ b },
  text: { make: (key) => `<${key}>`, op: (a, b) => a + b, model: (a, b) => a + b },
  list: { make: (key) => [{ key }], op: (a, b) => (a.push(...b.splice(0)), a), model: (a, b) => [...a, ...b] },
  located: {
    make: (key) => ({ value: key % 3, index: 100 - key }),
    op: 'minloc',
    model: (a, b) => (b.value < a.value || (b.value === a.value && b.index < a.index) ? b : a),
  },
  empty: arrays(Float64Array, 0, 'max', Math.max),
  integers: arrays(Int32Array, 37, 'min', Math.min),
  doubles: arrays(Float64Array, 41, 'sum', (a, b) => a + b),
};

function arrays(Type, length, op, combine) {
  return {
    make(key) {
      const array = new Type(length);
      for (let at = 0; at < length; at++) array[at] = ((key + 1) * (at + 3)) % 101;
      return array;
    },
    op,
    model: (a, b) => a.map((value, at) => combine(value, b[at])),
  };
}

/** For each collective: how to call it, and what a rank must get. `of(rank)` and `of(rank, to)` are the inputs. */
const CALLS = {
  barrier: [({ comm }) => comm.barrier(), () => undefined],
  bcast: [({ comm, own, root }) => comm.bcast(own, root), ({ of, root }) => of(root)],
  allreduce: [({ comm, own, op }) => comm.allreduce(own, op), ({ total }) => total],
  reduce: [
    ({ comm, own, op, root }) => comm.reduce(own, op, root),
    ({ total, rank, root }) => (rank === root ? total : undefined),
  ],
  scan: [({ comm, own, op }) => comm.scan(own, op), ({ all, model, rank }) => fold(all.slice(0, rank + 1), model)],
  exscan: [
    ({ comm, own, op }) => comm.exscan(own, op),
    ({ all, model, rank }) => (rank > 0 ? fold(all.slice(0, rank), model) : undefined),
  ],
  gather: [({ comm, own, root }) => comm.gather(own, root), ({ all, rank, root }) => (rank === root ? all : undefined)],
  allgather: [({ comm, own }) => comm.allgather(own), ({ all }) => all],
  scatter: [({ comm, row, root }) => comm.scatter(row(), root), ({ of, rank, root }) => of(root, rank)],
  alltoall: [({ comm, row }) => comm.alltoall(row()), ({ column }) => column()],
  reduceScatter: [({ comm, row, op }) => comm.reduceScatter(row(), op), ({ column, model }) => fold(column(), model)],
  phase: [
    async ({ comm, of }) => {
      const phase = comm.phase();
      for (const to of range(comm.size)) if ((comm.rank + 2 * to) % 3 === 0) phase.to(to).value(of(comm.rank, to));
      return (await phase.exchange()).map((parcel) => [parcel.source, parcel.value()]);
    },
    ({ of, rank, size }) =>
      range(size).flatMap((from) => ((from + 2 * rank) % 3 === 0 ? [[from, of(from, rank)]] : [])),
  ],
};

/** Starts all the calls before awaiting any, and holds each rank's results against the model. */
async function check(size, calls, seed) {
  const inputsOf = ({ kind, root }, rank) => {
    const of = (from, to = 0) => kind.make(from + 20 * to);
    const row = () => range(size).map((to) => of(rank, to));
    const column = () => range(size).map((from) => of(from, rank));
    return { ...kind, of, row, column, rank, size, root: root % size, own: of(rank) };
  };
  const results = await onRanks(
    size,
    async (comm) => {
      const inputs = calls.map((call) => ({ ...inputsOf(call, comm.rank), comm }));
      const got = await Promise.all(calls.map(({ name }, at) => CALLS[name][0](inputs[at])));
      return { got, unchanged: inputs.every(({ own, of }) => isDeepStrictEqual(own, of(comm.rank))) };
    },
    seed,
  );
  calls.forEach((call, at) => {
    const all = range(size).map((rank) => call.kind.make(rank));
    const total = fold(all, call.kind.model);
    results.forEach(({ got, unchanged }, rank) => {
      const expected = CALLS[call.name][1]({ ...inputsOf(call, rank), all, total });
      expect(unchanged && isDeepStrictEqual(got[at], expected), `${call.name} on rank ${rank} of ${size}`).toBe(true);
    });
  });
}

test.each(SIZES)('on %i ranks, overlapping collectives give what a sequential model gives', async (size) => {
  const names = Object.keys(CALLS);
  const operands = fc.record({ kind: fc.constantFrom(...Object.values(KINDS)), root: fc.nat(16) });
  const order = fc.shuffledSubarray(names, { minLength: names.length });
  await fc.assert(
    fc.asyncProperty(order, fc.array(operands, { minLength: names.length }), fc.nat(), (shuffled, given, seed) =>
      check(
        size,
        shuffled.map((name, at) => ({ name, ...given[at] })),
        seed,
      ),
    ),
    { seed: size, numRuns: 8 },
  );
});

test.each([2, 3])('on %i ranks, so do they with payloads of megabytes', async (size) => {
  const kind = arrays(Float64Array, 270_001, 'sum', (a, b) => a + b);
  await check(
    size,
    Object.keys(CALLS).map((name) => ({ name, kind, root: 1 })),
    size,
  );
});

test.each(SIZES)('on %i ranks, an allreduce large enough for the ring is right', async (size) => {
  await check(
    size,
    [{ name: 'allreduce', kind: arrays(Int32Array, 4096 * size + 5, 'sum', (a, b) => a + b), root: 0 }],
    1,
  );
});

test.each([7, 60_000])(
  'a sum of %i inexact doubles has the same bits on every rank, whatever the timing',
  async (length) => {
    const sum = (comm) =>
      comm.allreduce(
        new Float64Array(length).map((_, at) => Math.sin(at + comm.rank) * 10 ** comm.rank),
        'sum',
      );
    const results = [...(await onRanks(6, sum, 1)), ...(await onRanks(6, sum, 2))];
    expect(results.every((result) => isDeepStrictEqual(result, results[0]))).toBe(true);
  },
);

test('no rank bears more than its logarithmic share of a collective', async () => {
  const { framesSent } = await simulate({ finish: ({ comm }) => comm.allreduce(1, 'sum') }, { ranks: 64 });
  expect(Math.max(...framesSent)).toBe(6);
});

describe('operators', () => {
  test.each([
    ['prod', [2, 3, 4], 24],
    ['min', [2, NaN, 1], NaN],
    ['and', [2 ** 40 + 5, 2 ** 40 + 6, 2 ** 41 - 1], 2 ** 40 + 4],
    ['or', [false, true, false], true],
    ['xor', [true, true, true], true],
    ['max', [1n, 5n, -9n], 5n],
    [
      'sum',
      [
        [1, 2],
        [3, 4],
        [5, 6],
      ],
      [9, 12],
    ],
    ['or', [Uint8Array.of(1), Uint8Array.of(2), Uint8Array.of(8)], Uint8Array.of(11)],
    ['sum', [1n, 2n, 3n].map((value) => BigInt64Array.of(value)), BigInt64Array.of(6n)],
    [
      'maxloc',
      [
        [1, 5],
        [3, 5],
        [2, 0],
      ].map((values, rank) => ({ value: Float64Array.from(values), index: Int32Array.of(rank, rank) })),
      { value: Float64Array.of(3, 5), index: Int32Array.of(1, 0) },
    ],
  ])('%s of %o', async (op, values, expected) => {
    expect(await onRanks(3, (comm) => comm.allreduce(values[comm.rank], op))).toEqual([expected, expected, expected]);
  });

  test.each([3, 50_000])('in place, on %i elements', async (length) => {
    const results = await onRanks(3, async (comm) => {
      const [everywhere, onRoot] = [0, 1].map(() => new Float64Array(length).fill(comm.rank + 1));
      await Promise.all([comm.allreduceInPlace(everywhere, 'sum'), comm.reduceInPlace(onRoot, 'prod', 1)]);
      return [...new Set(everywhere), ...new Set(onRoot)];
    });
    expect(results).toEqual([
      [6, 1],
      [6, 6],
      [6, 3],
    ]);
  });
});

describe('misuse', () => {
  test.each([
    [(comm) => comm.bcast(1, 2), /bcast: the root must be a rank from 0 to 1, but is 2/],
    [(comm) => comm.allreduce(1, 'mean'), /operator must be one of 'sum'.* but is 'mean'/],
    [(comm) => comm.allreduce('a', 'sum'), /'sum' takes numbers, bigints or arrays of them, but was given 'a'/],
    [(comm) => comm.allreduce(0.5, 'and'), /'and' takes integers/],
    [(comm) => comm.allreduce(1, 'minloc'), /'minloc' takes \{ value, index \}/],
    [(comm) => comm.allreduceInPlace([1], 'sum'), /must be a typed array/],
    [(comm) => comm.alltoall([1]), /one value for each of the 2 ranks, but has 1/],
    [(comm) => comm.allgather({ run() {} }), /message\.run is a function/],
    [(comm) => comm.split(undefined), /color must be an integer, a string or null/],
  ])('%s can be caught, and the next collective works', async (call, expected) => {
    const results = await onRanks(2, async (comm) => [await errorOf(() => call(comm)), await comm.allreduce(1, 'sum')]);
    expect(results).toEqual(range(2).map(() => [expect.stringMatching(expected), 2]));
  });

  test.each([
    [(comm) => comm.barrier(), (comm) => comm.allreduce(1, 'sum'), ['barrier()', "allreduce(number, 'sum')"]],
    [(comm) => comm.allreduce(1, 'min'), (comm) => comm.allreduce(1, 'max'), ["'min'", "'max'"]],
    [(comm) => comm.bcast(1, 3), (comm) => comm.bcast(1, 0), ['bcast(root 3)', 'bcast(root 0)']],
    [(comm) => comm.gather(1, 0), (comm) => comm.gather(1, 3), ['gather(root 0)', 'gather(root 3)']],
    [
      (comm) => comm.allreduce(new Float64Array(2), 'sum'),
      (comm) => comm.allreduce(new Float64Array(90_000), 'sum'),
      ['Float64Array(2)', 'Float64Array(90000)'],
    ],
  ])('%s on one rank and %s on the rest fail the job, naming both', async (one, rest, names) => {
    for (const seed of range(5)) {
      const error = await errorOf(() => onRanks(4, (comm) => (comm.rank === 3 ? one(comm) : rest(comm)), seed));
      for (const name of names) expect(error).toContain(name);
    }
  });

  test('ranks that all wait in a mismatched call can all catch the error', async () => {
    const results = await onRanks(5, (comm) => errorOf(() => (comm.rank === 2 ? comm.barrier() : comm.allgather(1))));
    expect(results).toEqual(range(5).map(() => expect.stringMatching(/rank 2 called barrier\(\)/)));
  });
});

describe('split', () => {
  test('numbers members by key, leaves out null, and keeps its messages apart', async () => {
    const results = await onRanks(5, async (comm) => {
      const part = await comm.split(comm.rank === 4 ? null : comm.rank % 2, -comm.rank);
      if (!part) return 'none';
      await Promise.all([comm.send(comm.rank, 'world'), part.send(1 - part.rank, 'part')]);
      const { source, data } = await part.recv();
      return [part.rank, source, data, (await comm.recv()).data, await part.allgather(comm.rank)];
    });
    expect(results).toEqual([
      [1, 0, 'part', 'world', [2, 0]],
      [1, 0, 'part', 'world', [3, 1]],
      [0, 1, 'part', 'world', [2, 0]],
      [0, 1, 'part', 'world', [3, 1]],
      'none',
    ]);
  });

  test('communicators in state, nested ones too, work after crashes', async () => {
    const program = {
      async init({ comm }) {
        const half = await comm.split(comm.rank >> 2);
        return { world: comm, half, pair: await half.split(half.rank >> 1), total: 0 };
      },
      async step({ state, step }) {
        for (const comm of [state.world, state.half, state.pair]) state.total += await comm.allreduce(1, 'sum');
        if (step === 39) return 'done';
      },
      finish: ({ comm, state }) => [state.total, state.world === comm],
    };
    const run = await simulate(program, { ranks: 8, crashes: 3 });
    expect(run).toMatchObject({ result: [40 * (8 + 4 + 2), true], crashes: 3 });
    expect(run.waves).toBeGreaterThan(0);
  });
});
