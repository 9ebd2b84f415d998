import { describe, expect, test } from 'vitest';
import { simulate } from '#libs/testing';
import { errorOf, onRanks } from './ranks.fixture.ts';

test('each kind comes out as it was packed, in one parcel for each peer', async () => {
  const [, got] = await onRanks(2, async (comm) => {
    const phase = comm.phase();
    if (comm.rank === 0) {
      phase
        .to(1)
        .i32(-(2 ** 31))
        .u32(2 ** 32 - 1);
      phase
        .to(1)
        .bytes(Uint16Array.of(9, 258, 9).subarray(1, 2))
        .f64(-0)
        .value(new Map([['big', 'x'.repeat(9000)]]));
      phase.to(null).u32(1);
    }
    return (await phase.exchange()).map((parcel) => [
      parcel.i32(),
      parcel.u32(),
      parcel.bytes(),
      parcel.f64(),
      parcel.value(),
      parcel.done,
    ]);
  });
  expect(got).toEqual([[-(2 ** 31), 2 ** 32 - 1, Uint8Array.of(2, 1), -0, new Map([['big', 'x'.repeat(9000)]]), true]]);
});

test('an empty parcel is delivered', async () => {
  const got = await onRanks(2, async (comm) => {
    const phase = comm.phase();
    phase.to(0);
    return (await phase.exchange()).map(({ source, byteLength, done }) => [source, byteLength, done]);
  });
  expect(got).toEqual([
    [
      [0, 0, true],
      [1, 0, true],
    ],
    [],
  ]);
});

test('a parcel never lands in another phase, ordered or streamed', async () => {
  for (let seed = 0; seed < 10; seed++) {
    const counts = await onRanks(
      6,
      async (comm) => {
        let count = 0;
        for (let round = 0; round < 20; round++) {
          const phase = comm.phase();
          phase.to(Math.floor(Math.random() * 6)).u32(round);
          for await (const parcel of round % 2 ? phase.stream() : await phase.exchange())
            count += parcel.u32() === round ? 1 : 1000;
        }
        return count;
      },
      seed,
    );
    expect(counts.reduce((sum, count) => sum + count)).toBe(6 * 20);
  }
});

test('a stream gives parcels in the order of arrival', async () => {
  const [order] = await onRanks(3, async (comm) => {
    if (comm.rank === 1) await comm.recv(0);
    const phase = comm.phase();
    if (comm.rank > 0) phase.to(0);
    const sources = [];
    for await (const { source } of phase.stream()) {
      sources.push(source);
      if (source === 2) await comm.send(1, 'your turn');
    }
    return sources;
  });
  expect(order).toEqual([2, 1]);
});

test('with three peers each, the frames per rank grow with log(size)', async () => {
  const program = {
    async finish({ comm }) {
      const phase = comm.phase();
      for (const distance of [1, 5, 11]) phase.to((comm.rank + distance) % comm.size).u32(1);
      return (await phase.exchange()).length;
    },
  };
  for (const ranks of [16, 128, 1024]) {
    const { result, framesSent } = await simulate(program, { ranks });
    expect(result).toBe(3);
    expect(new Set(framesSent)).toEqual(new Set([3 + 3 + Math.log2(ranks)]));
  }
});

describe('misuse', () => {
  const exchanged = async (phase) => (await phase.exchange())[0];

  test.each([
    ['a second phase', (comm) => comm.phase(), 'another phase is open'],
    ['a bad rank', (_, phase) => phase.to(1), 'phase.to: the rank must be 0, the only rank, but is 1'],
    ['i32 out of range', (_, phase) => phase.to(0).i32(2 ** 31), 'i32() packs an integer from -2^31'],
    ['u32 below zero', (_, phase) => phase.to(0).u32(-1), 'but was given -1'],
    ['u32 of a fraction', (_, phase) => phase.to(0).u32(0.5), 'but was given 0.5'],
    ['f64 of nothing', (_, phase) => phase.to(0).f64(undefined), 'f64() packs a number'],
    ['bytes of text', (_, phase) => phase.to(0).bytes('abc'), 'bytes() packs a typed array'],
    ['a value that cannot be sent', (_, phase) => phase.to(0).value({ run() {} }), 'value.run is a function'],
  ])('%s is refused, and the phase still works', async (_, misuse, expected) => {
    const [got] = await onRanks(1, async (comm) => {
      const phase = comm.phase();
      const error = await errorOf(() => misuse(comm, phase));
      phase.to(0).u32(7);
      const parcel = await exchanged(phase);
      return [error, parcel.u32(), parcel.done];
    });
    expect(got).toEqual([expect.stringContaining(expected), 7, true]);
  });

  test.each([
    ['a new packer', ({ phase }) => phase.to(0), 'nothing more can be packed'],
    ['an old packer', ({ packer }) => packer.u32(1), 'nothing more can be packed'],
    ['a second exchange', ({ phase }) => phase.exchange(), 'already been exchanged'],
    ['a stream', ({ phase }) => phase.stream(), 'already been exchanged'],
    ['reading past the end', ({ parcel }) => parcel.f64(), 'f64() reads past the end of the parcel from rank 0'],
  ])('after the exchange, %s is refused', async (_, misuse, expected) => {
    const [error] = await onRanks(1, async (comm) => {
      const phase = comm.phase();
      const packer = phase.to(0).u32(1);
      const parcel = await exchanged(phase);
      return errorOf(() => misuse({ phase, packer, parcel }));
    });
    expect(error).toContain(expected);
  });

  test.each([
    ['not exchanged', () => {}, "The hook 'step' returned with a phase open"],
    ['not streamed to its end', (phase) => phase.stream().next(), 'a phase open'],
    [
      'read in part',
      async (phase) => (await exchanged(phase)).u32(),
      'the parcel from rank 0 partly read (4 of 8 bytes)',
    ],
  ])('a phase that is %s fails the job', async (_, leave, expected) => {
    const body = async (comm) => {
      const phase = comm.phase();
      phase.to(0).u32(1).u32(2);
      await leave(phase);
    };
    await expect(onRanks(1, body)).rejects.toThrow(expected);
  });
});
