// Does PageRank's cost follow the size of the graph, and does it survive a kill? Runs examples/graph.ts through the CLI
// on 4 ranks, on two generated graphs, each once clean and once with a rank killed. Linux only.
// Run: node bench/graph-scale.js [edges of the smaller graph]
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/bin/cli.js', import.meta.url));
const PROGRAM = fileURLToPath(new URL('../examples/graph.ts', import.meta.url));
const SMALL_EDGES = Number(process.argv[2] ?? 1_000_000);
const EDGES_PER_VERTEX = 10;
const RANKS = 4;
const ITERATIONS = 50;
const POLL_MS = 20;

/** Sparse ids, and a few vertices that many edges point to. */
function writeGraph(path, edges) {
  let seed = 1;
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const id = (fraction) => 7 * Math.floor((fraction * edges) / EDGES_PER_VERTEX) + 3;
  for (let left = edges; left > 0; left -= 100_000) {
    const lines = Array.from({ length: Math.min(left, 100_000) }, () => `${id(random())} ${id(random() ** 3)}\n`);
    fs.appendFileSync(path, lines.join(''));
  }
}

/** Resident memory of a process and of all its descendants. */
function residentMiB(pid) {
  try {
    const own = Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
    const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return { own, below: children.map(residentMiB).reduce((sum, child) => sum + child.own + child.below, 0) };
  } catch {
    // It has just exited.
    return { own: 0, below: 0 };
  }
}

/** Takes a wave once the iterations have begun, kills a rank, and waits until the job has gone back to that wave. */
async function killAfterWave(dataDirectory, cli) {
  async function until(probe) {
    for (;;) {
      const value = await probe();
      if (value) return value;
      assert.equal(cli.exitCode, null, 'the job ended before it had recovered from a kill');
      await sleep(POLL_MS);
    }
  }
  const read = (name) => fs.readFileSync(join(dataDirectory, name), 'utf8').trim();
  await until(() => fs.existsSync(join(dataDirectory, 'control-plane.json')));
  const { url } = JSON.parse(read('control-plane.json'));
  const headers = { authorization: `Bearer ${read('token')}` };
  const call = async (path, method) => (await fetch(`${url}/api/v1${path}`, { method, headers })).json();

  const job = `/jobs/${(await until(async () => (await call('/jobs')).items[0])).id}`;
  await until(async () => (await call(job)).status === 'running');
  await call(`${job}/waves`, 'POST');
  const wave = await until(async () => (await call(job)).lastWave);
  process.kill((await call(`${job}/ranks`)).items[1].pid, 'SIGKILL');
  await until(async () => (await call(`${job}/attempts`)).items.some(({ fromWave }) => fromWave === wave));
}

async function measure(directory, edgesPath, kill) {
  const dataDirectory = fs.mkdtempSync(join(directory, 'data-'));
  const outputPath = `${dataDirectory}.jsonl`;
  const output = fs.openSync(outputPath, 'w');
  const args = ['run', PROGRAM, '-n', RANKS, '--data-dir', dataDirectory, '--port', 0];
  args.push('--arg', `edges=${edgesPath}`, '--arg', 'algorithm=pagerank', '--arg', `iterations=${ITERATIONS}`);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('WAVEMARK_')));
  const startMs = performance.now();
  const cli = spawn(process.execPath, [CLI, ...args], { cwd: directory, env, stdio: ['ignore', output, 'inherit'] });
  const peak = { 'ranks MiB': 0, 'control plane MiB': 0 };
  const sampler = setInterval(() => {
    const { own, below } = residentMiB(cli.pid);
    peak['ranks MiB'] = Math.max(peak['ranks MiB'], below);
    peak['control plane MiB'] = Math.max(peak['control plane MiB'], own);
  }, 5 * POLL_MS);
  try {
    const [[status]] = await Promise.all([once(cli, 'exit'), kill && killAfterWave(dataDirectory, cli)]);
    assert.equal(status, 0);
  } finally {
    clearInterval(sampler);
    cli.kill('SIGKILL');
    fs.closeSync(output);
  }
  const seconds = (performance.now() - startMs) / 1000;

  const lines = fs.readFileSync(outputPath, 'utf8').trim().split('\n');
  assert.equal(JSON.parse(lines.pop()).vertices, lines.length);
  const total = lines.reduce((sum, line) => sum + JSON.parse(line).value, 0);
  assert.ok(Math.abs(total - 1) < 1e-9, `the values add up to ${total}`);
  return { figures: { seconds, ...peak }, digest: createHash('sha256').update(lines.sort().join()).digest('hex') };
}

const mapFigures = (figures, change) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(change(value, name).toFixed(1))]));

const directory = fs.mkdtempSync(join(tmpdir(), 'wavemark-graph-'));
try {
  const runs = [];
  for (const edges of [SMALL_EDGES, 10 * SMALL_EDGES]) {
    const path = join(directory, `${edges}.txt`);
    writeGraph(path, edges);
    const clean = await measure(directory, path, false);
    const killed = await measure(directory, path, true);
    assert.equal(killed.digest, clean.digest, 'the kill changed the output');
    runs.push({ edges, clean, killed });
  }
  const table = {};
  for (const kind of ['clean', 'killed']) {
    for (const run of runs) table[`${kind}, ${run.edges} edges`] = mapFigures(run[kind].figures, (value) => value);
    const [small, large] = runs.map((run) => run[kind].figures);
    table[`${kind}, ratio`] = mapFigures(large, (value, name) => value / small[name]);
  }
  console.log(`PageRank, ${ITERATIONS} iterations on ${RANKS} ranks. Output after a kill is the same to the bit.`);
  console.log('Time is the whole command. Memory is the peak resident size; ranks include their agent and its spare.');
  console.table(table);
} finally {
  fs.rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
}
