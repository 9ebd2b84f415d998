import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineProgram } from 'wavemark';

/** Rank 0 emits every step's number, until `steps` or until a file named `stop` appears in the working directory. */
export default defineProgram({
  args: { steps: 1_000_000, label: 'tick', stepMs: 5 },
  init({ comm }) {
    console.log(`rank ${comm.rank} begins`);
    return { total: 0 };
  },
  async step({ comm, state, args, step, emit, progress, gauge }) {
    await sleep(args.stepMs);
    const stop = await comm.allreduce(comm.rank === 0 && existsSync('stop') ? 1 : 0, 'max');
    state.total += 1;
    if (comm.rank === 0) emit({ label: args.label, step });
    progress((step + 1) / args.steps);
    gauge('total', state.total);
    return stop === 1 || step + 1 >= args.steps ? 'done' : undefined;
  },
  finish: ({ state }) => state.total,
});
