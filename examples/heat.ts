// Heat spreading through a square plate whose top edge is held at 100 degrees: 2-D Jacobi iteration.
// Each rank owns a band of rows, and swaps its outermost rows with its neighbours before every sweep.
//   wavemark run examples/heat.ts -n 4 --arg size=1024 --arg steps=5000
import { defineProgram } from 'wavemark';

/** Gives the largest change. The first and last rows and columns are not written. */
function sweep(from: Float64Array, to: Float64Array, width: number): number {
  let change = 0;
  for (let row = width; row < from.length - width; row += width) {
    for (let at = row + 1; at < row + width - 1; at++) {
      const heat = 0.25 * (from[at - width] + from[at + width] + from[at - 1] + from[at + 1]);
      const difference = Math.abs(heat - from[at]);
      if (difference > change) change = difference;
      to[at] = heat;
    }
  }
  return change;
}

export default defineProgram({
  args: { size: 512, steps: 2000, reportEvery: 100 },

  setup({ rank, size: ranks, args }) {
    if (!Number.isInteger(args.size) || args.size < ranks) {
      throw new RangeError(`size must be a whole number of at least ${ranks}, one row for each rank`);
    }
    const rows = Math.floor((args.size * (rank + 1)) / ranks) - Math.floor((args.size * rank) / ranks);
    return { rows, width: args.size + 2, up: rank > 0 ? rank - 1 : null, down: rank + 1 < ranks ? rank + 1 : null };
  },

  init({ comm, resources: { rows, width } }) {
    const cells = new Float64Array((rows + 2) * width);
    if (comm.rank === 0) cells.fill(100, 0, width);
    return { cells, next: cells.slice() };
  },

  async step({ comm, state, args, step, resources: { rows, width, up, down }, emit, gauge, progress }) {
    const { cells, next } = state;
    const row = (index: number): Float64Array => cells.subarray(index * width, (index + 1) * width);
    await Promise.all([
      comm.send(up, row(1)),
      comm.send(down, row(rows)),
      comm.recvInto(row(0), up),
      comm.recvInto(row(rows + 1), down),
    ]);
    const ownChange = sweep(cells, next, width);
    state.cells = next;
    state.next = cells;

    if ((step + 1) % args.reportEvery === 0) {
      const change = await comm.allreduce(ownChange, 'max');
      gauge('change', change);
      if (comm.rank === 0) emit({ step: step + 1, change });
    }
    progress((step + 1) / args.steps);
    if (step + 1 >= args.steps) return 'done';
  },

  async finish({ comm, state, args, resources: { width } }) {
    const heat = state.cells.subarray(width, -width).reduce((sum, cell) => sum + cell, 0);
    return { meanTemperature: (await comm.allreduce(heat, 'sum')) / args.size ** 2 };
  },
});
