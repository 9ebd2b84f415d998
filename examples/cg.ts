// CG from NASA's NAS Parallel Benchmarks: inverse power iteration on a sparse matrix, with a conjugate-gradient solve
// in each step. Each rank owns a band of rows. The matrix is constant, so `setup` builds it and no wave saves it.
//   wavemark run examples/cg.ts -n 4 --arg class=A --every 200ms
import { defineProgram, type Comm } from 'wavemark';
import { makeMatrix, multiply, type Matrix } from './nas/cg-matrix.ts';
import { chooseClass, shareOf } from './nas/problem.ts';

const CLASSES = {
  S: { order: 1400, nonzeros: 7, shift: 10, zeta: 8.5971775078648 },
  W: { order: 7000, nonzeros: 8, shift: 12, zeta: 10.362595087124 },
  A: { order: 14000, nonzeros: 11, shift: 20, zeta: 17.130235054029 },
};
const ITERATIONS = 15;
const SOLVER_ITERATIONS = 25;
const TOLERANCE = 1e-10;

function dot(comm: Comm, a: Float64Array, b: Float64Array): Promise<number> {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return comm.allreduce(sum, 'sum');
}

/** Solves matrix · z = x approximately. Vectors hold only this rank's rows. */
async function solve(comm: Comm, matrix: Matrix, x: Float64Array, order: number): Promise<Float64Array> {
  const z = new Float64Array(x.length);
  const residual = x.slice();
  const direction = x.slice();
  const wholeDirection = new Float64Array(order);
  let rho = await dot(comm, residual, residual);
  for (let iteration = 0; iteration < SOLVER_ITERATIONS; iteration++) {
    const parts = await comm.allgather(direction);
    parts.forEach((part, rank) => wholeDirection.set(part, shareOf(order, rank, comm.size).first));
    const product = multiply(matrix, wholeDirection);
    const alpha = rho / (await dot(comm, direction, product));
    for (let i = 0; i < z.length; i++) {
      z[i] += alpha * direction[i];
      residual[i] -= alpha * product[i];
    }
    const previousRho = rho;
    rho = await dot(comm, residual, residual);
    for (let i = 0; i < z.length; i++) direction[i] = residual[i] + (rho / previousRho) * direction[i];
  }
  return z;
}

export default defineProgram({
  // `repeats` runs the whole benchmark that many times, for a longer job with the same answer.
  args: { class: 'S', repeats: 1 },

  setup({ rank, size, args }) {
    const problem = chooseClass(CLASSES, args.class);
    const { first, end } = shareOf(problem.order, rank, size);
    return { problem, rows: end - first, matrix: makeMatrix(problem, first, end) };
  },

  init: ({ resources }) => ({ x: new Float64Array(resources.rows), zeta: 0 }),

  async step({ comm, state, args, step, resources: { problem, matrix }, emit, progress }) {
    if (step % ITERATIONS === 0) state.x.fill(1);
    const z = await solve(comm, matrix, state.x, problem.order);
    state.zeta = problem.shift + 1 / (await dot(comm, state.x, z));
    const norm = Math.sqrt(await dot(comm, z, z));
    state.x = z.map((value) => value / norm);

    if (comm.rank === 0) emit({ iteration: step + 1, zeta: state.zeta });
    progress((step + 1) / (ITERATIONS * args.repeats));
    if (step + 1 >= ITERATIONS * args.repeats) return 'done';
  },

  finish({ state: { zeta }, args, resources: { problem } }) {
    const verified = Math.abs(zeta - problem.zeta) / problem.zeta <= TOLERANCE;
    return { class: args.class, zeta, reference: problem.zeta, verified };
  },
});
