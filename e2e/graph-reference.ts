// Generated graphs, and plain sequential algorithms that share nothing with examples/graph.
import { seededRandom } from './faults.ts';

/** Random edges, with repeats and loops, then a long tail that takes many rounds, an island and a lone vertex. */
export function generateGraph(seed) {
  const random = seededRandom(seed);
  const ids = Array.from({ length: 330 }, (_, index) => index * 2 ** 33 + Math.floor(random() * 1000));
  ids.sort(() => random() - 0.5);
  const pick = () => ids[Math.floor(random() * 300)];
  const pairs = Array.from({ length: 900 }, () => [pick(), pick()]);
  pairs.push(pairs[0], [ids[0], ids[0]], [ids[0], ids[1]], [ids[0], ids[300]], [ids[327], ids[328]]);
  for (let index = 300; index < 326; index++) pairs.push([ids[index], ids[index + 1]]);
  return { ids, edges: pairs.map(([from, to]) => [from, to, Math.floor(random() * 1000) / 100]) };
}

function bothWays(edges) {
  return [...edges, ...edges.filter(([from, to]) => from !== to).map(([from, to, weight]) => [to, from, weight])];
}

function dijkstra(ids, edges, source) {
  const distances = new Map(ids.map((id) => [id, id === source ? 0 : Infinity]));
  for (const open = new Set(ids); open.size > 0;) {
    const nearest = [...open].reduce((best, id) => (distances.get(id) < distances.get(best) ? id : best));
    open.delete(nearest);
    for (const [from, to, weight] of edges) {
      if (from === nearest) distances.set(to, Math.min(distances.get(to), distances.get(from) + weight));
    }
  }
  return new Map([...distances].map(([id, distance]) => [id, distance === Infinity ? null : distance]));
}

function pagerank(ids, edges, iterations) {
  const degrees = new Map(ids.map((id) => [id, edges.filter(([from]) => from === id).length]));
  let values = new Map(ids.map((id) => [id, 1 / ids.length]));
  for (let iteration = 0; iteration < iterations; iteration++) {
    const dangling = ids.reduce((sum, id) => sum + (degrees.get(id) === 0 ? values.get(id) : 0), 0);
    const next = new Map(ids.map((id) => [id, (0.15 + 0.85 * dangling) / ids.length]));
    for (const [from, to] of edges) next.set(to, next.get(to) + (0.85 * values.get(from)) / degrees.get(from));
    values = next;
  }
  return values;
}

function components(ids, edges) {
  const labels = new Map();
  for (const smallest of ids.toSorted((a, b) => a - b)) {
    if (labels.has(smallest)) continue;
    const members = new Set([smallest]);
    for (const member of members) {
      labels.set(member, smallest);
      for (const [from, to] of edges) if (from === member) members.add(to);
    }
  }
  return labels;
}

/** Each vertex's value, by id. */
export function solve({ ids, edges }, { algorithm, directed, source, iterations }) {
  if (algorithm === 'wcc') return components(ids, bothWays(edges));
  const arcs = directed ? edges : bothWays(edges);
  if (algorithm === 'pagerank') return pagerank(ids, arcs, iterations);
  return dijkstra(ids, algorithm === 'sssp' ? arcs : arcs.map(([from, to]) => [from, to, 1]), source);
}
