// IS from NASA's NAS Parallel Benchmarks: ranks integer keys ten times over, then sorts them.
// A key's "place" here is what the benchmark calls its rank: the number of smaller keys.
//   wavemark run examples/is.ts -n 4 --arg class=A --every 200ms
import { defineProgram, type Comm } from 'wavemark';
import { chooseClass, shareOf } from './nas/problem.ts';
import { NasRandom } from './nas/random.ts';

// In iteration t the first `rising` test keys belong at base + t - riseLag, and the others at base - t + fallLag.
const CLASSES = {
  S: {
    keys: 2 ** 16,
    maxKey: 2 ** 11,
    tests: [48427, 17148, 23627, 62548, 4431],
    bases: [0, 18, 346, 64917, 65463],
    drift: { rising: 3, riseLag: 0, fallLag: 0 },
  },
  W: {
    keys: 2 ** 20,
    maxKey: 2 ** 16,
    tests: [357773, 934767, 875723, 898999, 404505],
    bases: [1249, 11698, 1039987, 1043896, 1048018],
    drift: { rising: 2, riseLag: 2, fallLag: 0 },
  },
  A: {
    keys: 2 ** 23,
    maxKey: 2 ** 19,
    tests: [2112377, 662041, 5336171, 3642833, 4250760],
    bases: [104, 17523, 123928, 8288932, 8388264],
    drift: { rising: 3, riseLag: 1, fallLag: 1 },
  },
};
const SEED = 314159265;
const ITERATIONS = 10;
const BUCKETS = 1024;

/** Turns counts into where each run starts. */
function toStarts(counts: Int32Array): Int32Array {
  let end = 0;
  return counts.map((count) => (end += count) - count);
}

/** Gives each rank the keys of one range of buckets. Ranges rise with the rank and hold about equally many keys. */
async function redistribute(comm: Comm, keys: Int32Array, maxKey: number): Promise<Int32Array[]> {
  const shift = Math.log2(maxKey / BUCKETS);
  const counts = new Int32Array(BUCKETS + 1);
  for (let i = 0; i < keys.length; i++) counts[keys[i] >> shift]++;
  const starts = toStarts(counts);
  const grouped = new Int32Array(keys.length);
  for (let i = 0, next = starts.slice(); i < keys.length; i++) grouped[next[keys[i] >> shift]++] = keys[i];

  const globalStarts = await comm.allreduce(starts, 'sum');
  const cut = (place: number): number => starts[globalStarts.findIndex((start) => start >= place)];
  const outgoing = Array.from({ length: comm.size }, (_, rank) => {
    const { first, end } = shareOf(globalStarts[BUCKETS], rank, comm.size);
    return grouped.subarray(cut(first), cut(end));
  });
  return comm.alltoall(outgoing);
}

/** The keys that this rank now holds, their number, and by key value how many of them are smaller. */
async function placeKeys(
  comm: Comm,
  keys: Int32Array,
  maxKey: number,
): Promise<{ parts: Int32Array[]; held: number; smaller: Int32Array }> {
  const parts = await redistribute(comm, keys, maxKey);
  const counts = new Int32Array(maxKey + 1);
  for (const part of parts) for (let i = 0; i < part.length; i++) counts[part[i]]++;
  const smaller = toStarts(counts);
  return { parts, held: smaller[maxKey], smaller };
}

export default defineProgram({
  args: { class: 'S' },

  setup({ rank, size, args }) {
    const problem = chooseClass(CLASSES, args.class);
    return { problem, ...shareOf(problem.keys, rank, size) };
  },

  init({ resources: { problem, first, end } }) {
    const random = new NasRandom(SEED).skip(4 * first);
    const draw = (): number => (problem.maxKey / 4) * (random.next() + random.next() + random.next() + random.next());
    return { keys: new Int32Array(end - first).map(draw), passed: 0 };
  },

  async step({ comm, state, step, resources: { problem, first, end }, emit, progress }) {
    const { maxKey, tests, bases, drift } = problem;
    const iteration = step + 1;
    const owns = (index: number): boolean => index >= first && index < end;
    if (owns(iteration)) state.keys[iteration - first] = iteration;
    if (owns(iteration + ITERATIONS)) state.keys[iteration + ITERATIONS - first] = maxKey - iteration;

    const { smaller } = await placeKeys(comm, state.keys, maxKey);
    const ownTestKeys = tests.map((index) => (owns(index) ? state.keys[index - first] : 0));
    const ownPlaces = (await comm.allreduce(ownTestKeys, 'sum')).map((key) => smaller[key]);
    const places = await comm.allreduce(ownPlaces, 'sum');
    for (const [test, base] of bases.entries()) {
      const expected = test < drift.rising ? base + iteration - drift.riseLag : base - iteration + drift.fallLag;
      if (places[test] === expected) state.passed++;
    }

    // The sum of every key value's place: unlike the five tests, it changes if any one key does.
    const ownChecksum = smaller.reduce((sum, count) => sum + count);
    const checksum = await comm.reduce(ownChecksum, 'sum');
    if (comm.rank === 0) emit({ iteration, places, checksum });
    progress(iteration / ITERATIONS);
    if (iteration >= ITERATIONS) return 'done';
  },

  async finish({ comm, state: { keys, passed }, args, resources: { problem } }) {
    const { parts, held, smaller } = await placeKeys(comm, keys, problem.maxKey);
    const run = new Int32Array(held);
    for (const part of parts) for (const key of part) run[smaller[key]++] = key;
    const largestBelow = (await comm.exscan(run.at(-1) ?? 0, 'max')) ?? 0;
    const inOrder = run.every((key, i) => key >= (i === 0 ? largestBelow : run[i - 1]));
    const sorted = await comm.allreduce(inOrder, 'and');
    const total = await comm.allreduce(held, 'sum');
    const verified = sorted && total === problem.keys && passed === ITERATIONS * problem.tests.length;
    return { class: args.class, keys: total, passed, sorted, verified };
  },
});
