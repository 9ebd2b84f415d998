import { expectTypeOf, test } from 'vitest';
import { simulate } from '#libs/testing';
import { ANY, cartesian, defineProgram, type Comm, type Grid, type Located, type Received } from './index.ts';

test('args, resources, state and the result are inferred with no annotations', async () => {
  const program = defineProgram({
    args: { steps: 10, label: 'run', verbose: false },
    setup: async (context) => ({ grid: cartesian(context, { dimensions: 2 }), label: context.args.label }),
    init: async ({ comm, resources }) => ({
      cells: new Float64Array(4),
      row: await comm.split(0),
      label: resources.label,
    }),
    async step({ args, resources, state, record }) {
      expectTypeOf(args).toEqualTypeOf<Readonly<{ steps: number; label: string; verbose: boolean }>>();
      expectTypeOf(resources).toEqualTypeOf<{ grid: Grid; label: string }>();
      expectTypeOf(state.row).toEqualTypeOf<Comm>();
      expectTypeOf(await record(async () => 'page')).toBeString();
      // @ts-expect-error: there is no such argument
      expectTypeOf(args.stpes);
      if (state.label === '') return 'done';
    },
    on: { poke: ({ state }) => expectTypeOf(state.label).toBeString() },
    finish: async ({ state }) => state.cells.length,
  });
  expectTypeOf((await simulate(program, { ranks: 2, args: { steps: 1 } })).result).toBeNumber();
  // @ts-expect-error: steps is a number
  await simulate(program, { ranks: 2, args: { steps: '1' } });
});

test('mistakes in hooks do not compile', () => {
  // @ts-expect-error: init has no state yet
  defineProgram({ init: ({ state }) => ({ state }) });
  // @ts-expect-error: a step returns nothing, 'idle' or 'done'
  defineProgram({ step: () => 'finished' });
  // @ts-expect-error: state cannot be replaced
  defineProgram({ step: (context) => void (context.state = {}) });
  // @ts-expect-error: setup cannot communicate
  defineProgram({ setup: ({ comm }) => comm });
});

test('payloads can be typed', async () => {
  const comm = {} as Comm;
  expectTypeOf((await comm.recv<{ id: number }>(ANY, 'job')).data).toEqualTypeOf<{ id: number }>();
  expectTypeOf((await comm.sendrecv(null, 'edge', 1)).data).toBeString();
  // @ts-expect-error: the payload does not fit
  await comm.send<{ id: number }>(0, { id: 'one' });
  // @ts-expect-error: a message goes to one rank
  await comm.send(ANY, 1);
  defineProgram({ on: { job: (_, { data }: Received<{ id: number }>) => expectTypeOf(data.id).toBeNumber() } });
});

test("collectives give their operand's type", async () => {
  const comm = {} as Comm;
  expectTypeOf(await comm.allreduce(1, 'sum')).toEqualTypeOf<number>();
  expectTypeOf(await comm.allreduce(['a'], (a, b) => [...a, ...b])).toEqualTypeOf<string[]>();
  expectTypeOf(await comm.allreduce({ value: 1, index: 0 }, 'minloc')).toEqualTypeOf<Located>();
  expectTypeOf(await comm.exscan(1n, 'sum')).toEqualTypeOf<bigint | undefined>();
  expectTypeOf(await comm.gather(new Date())).toEqualTypeOf<Date[] | undefined>();
  expectTypeOf(await comm.bcast(comm.rank === 0 ? [1] : undefined)).toEqualTypeOf<number[]>();
  expectTypeOf(await comm.split(comm.rank > 0 ? 1 : null)).toEqualTypeOf<Comm | undefined>();
  // @ts-expect-error: there is no such operator
  await comm.allreduce(1, 'mean');
});
