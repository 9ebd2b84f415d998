// Each algorithm advances by rounds, and each round is one phase: a rank knows whom it has news for, but not who has
// news for it.
import type { Comm } from 'wavemark';
import type { Id } from './cells.ts';
import { rowCount, type Graph } from './load.ts';

const DAMPING = 0.85;

/** All that changes from round to round, and so all that a wave saves. */
export interface Work {
  values: Float64Array;
  /** The rows that have news to pass on. */
  frontier: number[];
}

export interface Task {
  graph: Graph;
  /** A vertex, not an id. */
  source: number;
  iterations: number;
}

export interface Algorithm {
  start(comm: Comm, task: Task): Work;
  /** True when it was the last. */
  round(comm: Comm, task: Task, work: Work, round: number): Promise<boolean>;
  report(comm: Comm, task: Task, work: Work, onValue: (vertex: number, value: Id | null) => void): void;
}

/** For algorithms with one value in each row. Infinity means unreachable. */
const reportRows: Algorithm['report'] = ({ rank, size }, _, { values }, onValue) =>
  values.forEach((value, row) => onValue(row * size + rank, value === Infinity ? null : value));

/** Bellman-Ford. Without weights every edge counts 1, which makes it breadth-first search. */
const distances: Algorithm = {
  start({ rank, size }, { graph, source }) {
    const frontier = source % size === rank ? [Math.floor(source / size)] : [];
    const values = new Float64Array(graph.rows).fill(Infinity);
    for (const row of frontier) values[row] = 0;
    return { values, frontier };
  },

  async round(comm, { graph: { starts, targets, weights } }, work) {
    const { size } = comm;
    const { values } = work;
    const phase = comm.phase();
    for (const row of work.frontier) {
      for (let edge = starts[row]; edge < starts[row + 1]; edge++) {
        const packer = phase.to(targets[edge] % size);
        packer.u32(Math.floor(targets[edge] / size)).f64(values[row] + (weights ? weights[edge] : 1));
      }
    }
    const improved = new Set<number>();
    for (const parcel of await phase.exchange()) {
      while (!parcel.done) {
        const row = parcel.u32();
        const distance = parcel.f64();
        if (distance >= values[row]) continue;
        values[row] = distance;
        improved.add(row);
      }
    }
    work.frontier = [...improved];
    return comm.allreduce(improved.size === 0, 'and');
  },

  report: reportRows,
};

/** Splits each row's value among its edges' targets. Gives the total of the rows that have no edges. */
function spread({ rows, starts, targets }: Graph, values: Float64Array, shares: Float64Array): number {
  let dangling = 0;
  for (let row = 0; row < rows; row++) {
    const end = starts[row + 1];
    if (end === starts[row]) dangling += values[row];
    const share = values[row] / (end - starts[row]);
    for (let edge = starts[row]; edge < end; edge++) shares[targets[edge]] += share;
  }
  return dangling;
}

/** The shares of one rank's vertices, by row. */
function dealTo(owner: number, size: number, shares: Float64Array): Float64Array {
  const dealt = new Float64Array(rowCount(shares.length, owner, size));
  for (let row = 0; row < dealt.length; row++) dealt[row] = shares[row * size + owner];
  return dealt;
}

function absorb(values: Float64Array, shares: Float64Array): void {
  for (let row = 0; row < values.length; row++) values[row] += DAMPING * shares[row];
}

const pagerank: Algorithm = {
  start: (_, { graph }) => ({ values: new Float64Array(graph.rows).fill(1 / graph.vertices.count), frontier: [] }),

  async round(comm, { graph, iterations }, { values }, round) {
    if (iterations === 0) return true;
    // Adding up here first sends one number for each vertex, not for each edge.
    const shares = new Float64Array(graph.vertices.count);
    const dangling = spread(graph, values, shares);
    const phase = comm.phase();
    for (let owner = 0; owner < comm.size; owner++) {
      const dealt = dealTo(owner, comm.size, shares);
      if (dealt.some((share) => share > 0)) phase.to(owner).bytes(dealt);
    }
    const [parcels, allDangling] = await Promise.all([phase.exchange(), comm.allreduce(dangling, 'sum')]);
    values.fill((1 - DAMPING + DAMPING * allDangling) / shares.length);
    // Parcels come sorted by source, so these sums have the same bits on every run.
    for (const parcel of parcels) absorb(values, new Float64Array(parcel.bytes().buffer));
    return round + 1 >= iterations;
  },

  report: reportRows,
};

function rootOf(parents: Float64Array, vertex: number): number {
  while (parents[vertex] !== vertex) {
    parents[vertex] = parents[parents[vertex]];
    vertex = parents[vertex];
  }
  return vertex;
}

function join({ vertices }: Graph, parents: Float64Array, one: number, other: number): void {
  const root = rootOf(parents, one);
  const otherRoot = rootOf(parents, other);
  if (vertices.hasSmallerId(root, otherRoot)) parents[otherRoot] = root;
  else parents[root] = otherRoot;
}

/**
 * Each rank joins its own edges into a forest, and the forests merge in pairs until rank 0 has them all.
 * That takes log(size) rounds, where spreading labels would take as many as the longest path has edges.
 */
const components: Algorithm = {
  start({ rank, size }, { graph }) {
    const { vertices, rows, starts, targets } = graph;
    const parents = new Float64Array(vertices.count).map((_, vertex) => vertex);
    for (let row = 0; row < rows; row++) {
      for (let edge = starts[row]; edge < starts[row + 1]; edge++)
        join(graph, parents, row * size + rank, targets[edge]);
    }
    return { values: parents, frontier: [] };
  },

  async round(comm, { graph }, { values: parents }, round) {
    const stride = 2 ** round;
    const phase = comm.phase();
    if (comm.rank % (2 * stride) === stride) {
      const packer = phase.to(comm.rank - stride);
      parents.forEach((parent, vertex) => parent !== vertex && packer.u32(vertex).u32(parent));
    }
    for (const parcel of await phase.exchange()) while (!parcel.done) join(graph, parents, parcel.u32(), parcel.u32());
    return 2 * stride >= comm.size;
  },

  report({ rank }, { graph: { vertices } }, { values: parents }, onValue) {
    if (rank === 0) parents.forEach((_, vertex) => onValue(vertex, vertices.idOf(rootOf(parents, vertex))));
  },
};

export const ALGORITHMS = { bfs: distances, pagerank, wcc: components, sssp: distances };

const ALIASES: [keyof typeof ALGORITHMS, RegExp][] = [
  ['bfs', /^(bfs|breadthfirst(search)?)$/],
  ['pagerank', /^(pagerank|pr)$/],
  ['wcc', /^(w?cc|((weakly)?connected)?components)$/],
  ['sssp', /^(sssp|sp|(singlesource)?shortestpaths?)$/],
];

export function algorithmNamed(given: string): keyof typeof ALGORITHMS {
  const found = ALIASES.find(([, pattern]) => pattern.test(given.toLowerCase().replace(/[-_ ]/g, '')));
  if (found) return found[0];
  throw new RangeError(`algorithm must be one of ${Object.keys(ALGORITHMS).join(', ')}, but is "${given}"`);
}
