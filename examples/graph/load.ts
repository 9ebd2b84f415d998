import type { Id } from './cells.ts';
import { readEdges, readVertices } from './files.ts';
import { BadLine } from './lines.ts';
import { Numbering } from './numbering.ts';

const BLOCK_EDGES = 2 ** 16;
const BATCH_EDGES = 256;

/**
 * One rank's part of a graph. Every rank numbers the vertices alike, and they are dealt out like cards: vertex v is
 * row floor(v / size) of rank v % size. A row's edges are `targets` from `starts[row]` up to `starts[row + 1]`.
 */
export interface Graph {
  vertices: Numbering;
  /** In the whole file. */
  edgeCount: number;
  rows: number;
  starts: Uint32Array;
  targets: Uint32Array;
  /** Only when they were asked for. */
  weights?: Float64Array;
  /** Of the files. */
  digest: string;
}

interface Options {
  edges: string;
  vertices: string;
  directed: boolean;
  weighted: boolean;
}

/** Edges in the order read. A list of blocks grows without copying. */
interface Block {
  length: number;
  rows: Uint32Array;
  targets: Uint32Array;
  weights?: Float64Array;
}

export function rowCount(vertexCount: number, rank: number, size: number): number {
  return Math.floor((vertexCount + size - 1 - rank) / size);
}

function groupByRow(blocks: Block[], rows: number, weighted: boolean): Pick<Graph, 'starts' | 'targets' | 'weights'> {
  const starts = new Uint32Array(rows + 1);
  for (const block of blocks) for (let i = 0; i < block.length; i++) starts[block.rows[i] + 1]++;
  for (let row = 0; row < rows; row++) starts[row + 1] += starts[row];
  const next = starts.slice();
  const targets = new Uint32Array(starts[rows]);
  const weights = weighted ? new Float64Array(targets.length) : undefined;
  for (const block of blocks) {
    for (let i = 0; i < block.length; i++) {
      const at = next[block.rows[i]]++;
      targets[at] = block.targets[i];
      if (weights) weights[at] = block.weights![i];
    }
  }
  return { starts, targets, weights };
}

/** Streams the whole of the files, and keeps the edges that leave this rank's vertices. */
export async function loadGraph(options: Options, rank: number, size: number): Promise<Graph> {
  const { directed, weighted } = options;
  const vertices = new Numbering();
  const blocks: Block[] = [];
  let edgeCount = 0;

  function keep(from: number, to: number, weight: number): void {
    if (from % size !== rank) return;
    let block = blocks.at(-1);
    if (!block || block.length === BLOCK_EDGES) {
      const weights = weighted ? new Float64Array(BLOCK_EDGES) : undefined;
      block = { length: 0, rows: new Uint32Array(BLOCK_EDGES), targets: new Uint32Array(BLOCK_EDGES), weights };
      blocks.push(block);
    }
    block.rows[block.length] = (from - rank) / size;
    block.targets[block.length] = to;
    if (block.weights) block.weights[block.length] = weight;
    block.length++;
  }

  function vertexOf(id: Id): number {
    const vertex = vertices.find(id);
    return vertex >= 0 ? vertex : vertices.add(id);
  }

  // Ids are numbered a batch at a time, so that the waits for memory overlap.
  const batch = { length: 0, ids: Array<Id>(2 * BATCH_EDGES).fill(0), weights: new Float64Array(BATCH_EDGES) };
  function flush(): void {
    vertices.prefetch(batch.ids);
    for (let i = 0; i < batch.length; i++) {
      const from = vertexOf(batch.ids[2 * i]);
      const to = vertexOf(batch.ids[2 * i + 1]);
      keep(from, to, batch.weights[i]);
      if (!directed && from !== to) keep(to, from, batch.weights[i]);
    }
    edgeCount += batch.length;
    batch.length = 0;
  }

  let digest = options.vertices && (await readVertices(options.vertices, vertexOf));
  const listed = vertices.count;
  const warn = rank === 0 ? console.warn : (): void => {};
  digest += await readEdges(options.edges, { weighted, warn }, (source, target, weight) => {
    if (weighted && weight < 0) throw new BadLine(`the weight is ${weight}, and shortest paths need 0 or more.`);
    batch.ids[2 * batch.length] = source;
    batch.ids[2 * batch.length + 1] = target;
    batch.weights[batch.length++] = weight;
    if (batch.length === BATCH_EDGES) flush();
  });
  flush();
  if (options.vertices && vertices.count > listed) {
    // Read again to find the line.
    const unlisted = vertices.idOf(listed);
    await readEdges(options.edges, { weighted, warn() {} }, (source, target) => {
      if (source !== unlisted && target !== unlisted) return;
      throw new BadLine(`vertex ${unlisted} is not listed in ${options.vertices}.`);
    });
  }
  if (vertices.count === 0) throw new Error(`${options.edges} holds no edges.`);

  const rows = rowCount(vertices.count, rank, size);
  return { vertices, edgeCount, rows, digest, ...groupByRow(blocks.splice(0), rows, weighted) };
}
