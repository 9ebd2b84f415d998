// Takes short steps for ever, changing every chunk of its state, and logs when it first stepped and each long gap.
import { defineProgram } from 'wavemark';

const DOUBLES_PER_MIB = 2 ** 17;
const SHORTEST_GAP_MS = 0.2;

let lastStepAtMs: number | undefined;

export default defineProgram({
  args: { mib: 0 },
  init: ({ args }) => ({ cells: new Float64Array(1 + args.mib * DOUBLES_PER_MIB).map(() => Math.random()) }),
  async step({ comm, state: { cells } }) {
    for (let at = 0; at < cells.length; at += DOUBLES_PER_MIB) cells[at]++;
    await comm.allreduce(1, 'sum');
    const nowMs = Number(process.hrtime.bigint()) / 1e6;
    if (comm.rank > 0) return;
    if (lastStepAtMs === undefined) console.log(JSON.stringify({ firstStepAtMs: nowMs }));
    else if (nowMs - lastStepAtMs > SHORTEST_GAP_MS)
      console.log(JSON.stringify({ gapMs: nowMs - lastStepAtMs, atMs: nowMs }));
    lastStepAtMs = nowMs;
  },
});
