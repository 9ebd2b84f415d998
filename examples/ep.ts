// EP from NASA's NAS Parallel Benchmarks: turns uniform random pairs into Gaussian ones, and tallies them.
// Each step takes one batch of a single random sequence, and each rank leaps to its own share of that batch.
//   wavemark run examples/ep.ts -n 4 --arg class=A --every 200ms
import { defineProgram } from 'wavemark';
import { chooseClass, shareOf } from './nas/problem.ts';
import { NasRandom } from './nas/random.ts';

const CLASSES = {
  S: { pairs: 2 ** 24, sx: -3.24783465203474e3, sy: -6.958407078382297e3, kept: 13176389 },
  W: { pairs: 2 ** 25, sx: -2.863319731645753e3, sy: -6.320053679109499e3, kept: 26354769 },
  A: { pairs: 2 ** 28, sx: -4.295875165629892e3, sy: -1.580732573678431e4, kept: 210832767 },
};
const SEED = 271828183;
const BATCH_PAIRS = 2 ** 20;
const RINGS = 10;
const TOLERANCE = 1e-8;

/** The sums of the Gaussian pairs, and how many lie in each square ring round the origin. */
function tally(firstPair: number, pairs: number): { sums: Float64Array; counts: Float64Array } {
  const random = new NasRandom(SEED).skip(2 * firstPair);
  const sums = new Float64Array(2);
  const counts = new Float64Array(RINGS);
  for (let pair = 0; pair < pairs; pair++) {
    const x = 2 * random.next() - 1;
    const y = 2 * random.next() - 1;
    const square = x * x + y * y;
    if (square > 1) continue;
    const scale = Math.sqrt((-2 * Math.log(square)) / square);
    sums[0] += x * scale;
    sums[1] += y * scale;
    counts[Math.floor(Math.max(Math.abs(x), Math.abs(y)) * scale)]++;
  }
  return { sums, counts };
}

export default defineProgram({
  args: { class: 'S' },
  setup: ({ rank, size, args }) => ({ problem: chooseClass(CLASSES, args.class), ...shareOf(BATCH_PAIRS, rank, size) }),
  init: () => ({ sx: 0, sy: 0, counts: new Float64Array(RINGS) }),

  async step({ comm, state, step, resources: { problem, first, end }, emit, progress }) {
    const { sums, counts } = tally(step * BATCH_PAIRS + first, end - first);
    await Promise.all([comm.allreduceInPlace(sums, 'sum'), comm.allreduceInPlace(counts, 'sum')]);
    state.sx += sums[0];
    state.sy += sums[1];
    counts.forEach((count, ring) => (state.counts[ring] += count));

    if (comm.rank === 0) emit({ iteration: step + 1, sx: state.sx, sy: state.sy });
    progress(((step + 1) * BATCH_PAIRS) / problem.pairs);
    if ((step + 1) * BATCH_PAIRS >= problem.pairs) return 'done';
  },

  finish({ state: { sx, sy, counts }, args, resources: { problem } }) {
    const kept = counts.reduce((sum, count) => sum + count);
    const error = Math.max(Math.abs(sx / problem.sx - 1), Math.abs(sy / problem.sy - 1));
    const verified = error <= TOLERANCE && kept === problem.kept;
    return { class: args.class, sx, sy, kept, counts: [...counts], verified };
  },
});
