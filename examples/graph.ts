// Breadth-first search, PageRank, connected components and shortest paths over an edge list, as LDBC Graphalytics
// defines them. The algorithms are in graph/algorithms.ts, and README.md describes the files and the output.
//   wavemark run examples/graph.ts -n 4 --arg edges=examples/data/roads.csv --arg algorithm=sssp --arg source=10
import { defineProgram } from 'wavemark';
import { ALGORITHMS, algorithmNamed } from './graph/algorithms.ts';
import { toId } from './graph/cells.ts';
import { loadGraph } from './graph/load.ts';

const FIRST_VERTEX = -1n;

/** The graph is read again at every restore, and values saved for one graph mean nothing on another. */
function checkSameInput(saved: string, read: string): void {
  if (saved === read) return;
  throw new Error('The input files or arguments have changed since this job began. Put them back, or start a new job.');
}

export default defineProgram({
  // `source` is a bigint so that a long id arrives with all its digits.
  args: { edges: '', vertices: '', algorithm: 'pagerank', directed: true, source: FIRST_VERTEX, iterations: 20 },

  // The graph is constant, so it is a resource and no wave saves it.
  async setup({ rank, size, args }) {
    const { edges, vertices, iterations } = args;
    const name = algorithmNamed(args.algorithm);
    if (!edges) throw new Error('Name an edge list with --arg edges=FILE');
    if (!Number.isInteger(iterations) || iterations < 0) {
      throw new RangeError(`iterations must be a whole number from 0, but is ${iterations}`);
    }
    // Components ignore direction, so they need each edge only once.
    const directed = args.directed || name === 'wcc';
    const graph = await loadGraph({ edges, vertices, directed, weighted: name === 'sssp' }, rank, size);

    const searches = name === 'bfs' || name === 'sssp';
    let source = 0;
    if (searches && args.source !== FIRST_VERTEX) {
      source = args.source < 0n ? -1 : graph.vertices.find(toId(String(args.source)));
      if (source < 0) throw new RangeError(`source ${args.source} is not a vertex of ${vertices || edges}`);
    }
    const input = [graph.digest, name, directed, source].join();
    return { name, searches, input, algorithm: ALGORITHMS[name], task: { graph, source, iterations } };
  },

  async init({ comm, resources: { algorithm, task, input } }) {
    checkSameInput(await comm.bcast(input), input);
    return { input, work: algorithm.start(comm, task) };
  },

  async step({ comm, state, step, resources: { name, algorithm, task, input }, progress }) {
    checkSameInput(state.input, input);
    const last = await algorithm.round(comm, task, state.work, step);
    if (name === 'pagerank') progress((step + 1) / task.iterations);
    if (last) return 'done';
  },

  finish({ comm, state, step, resources: { name, searches, algorithm, task, input }, emit }) {
    checkSameInput(state.input, input);
    const { vertices, edgeCount } = task.graph;
    algorithm.report(comm, task, state.work, (vertex, value) => emit({ vertex: vertices.idOf(vertex), value }));
    const summary = { algorithm: name, vertices: vertices.count, edges: edgeCount, rounds: step };
    return searches ? { ...summary, source: vertices.idOf(task.source) } : summary;
  },
});
