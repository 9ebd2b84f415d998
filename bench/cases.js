// Each group yields [peer, case, value, unit]. Names follow the MPI benchmarks that these are held against.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { CLI, median, until } from './server.js';

const SAMPLES = 7;
const IDLE_MS = 5000;
/** Long enough for the spare daemon and the next Workers to be warm again. */
const SETTLE_MS = 1500;

const nowMs = () => Number(process.hrtime.bigint()) / 1e6;
const isRunning = ({ status }) => status === 'running';

async function* figuresOf(server, program, ranks, transport) {
  const id = await server.submit(program, { ranks, transport });
  const { result } = await server.untilJob(id, ({ status }) => status === 'succeeded', 1000);
  for (const [name, value, unit] of result) yield [`wavemark-${transport}`, `${name}_n${ranks}`, value, unit];
}

async function logged(server, id) {
  const { items } = await server.call('GET', `/jobs/${id}/logs?limit=10000&cursor=${server.logCursor ?? 0}`);
  server.logCursor = items.at(-1)?.id ?? server.logCursor;
  return items.map(({ line }) => JSON.parse(line));
}

async function* wavesAndRecovery(server, mib) {
  const name = mib === 0 ? 'tiny' : `${mib}MiB`;
  const id = await server.submit('stateful', { ranks: 2, args: { mib }, every: 'off' });
  await server.untilJob(id, isRunning);
  await sleep(SETTLE_MS);
  server.logCursor = 0;

  const samples = { pause: [], wave: [], recovery: [] };
  for (let sample = 0; sample < SAMPLES; sample++) {
    const askedAtMs = nowMs();
    const { wave } = await server.call('POST', `/jobs/${id}/waves`);
    await sleep(300);
    const { head } = await server.untilJob(id, ({ lastWave }) => lastWave === wave);
    const waveMs = head.committedAtMs - (await server.call('GET', `/jobs/${id}/waves/${wave}`)).openedAtMs;
    await sleep(300);
    const during = (await logged(server, id)).filter(
      ({ gapMs, atMs }) => atMs > askedAtMs && atMs - gapMs < askedAtMs + waveMs,
    );
    samples.pause.push(Math.max(0, ...during.map(({ gapMs }) => gapMs)));
    samples.wave.push(waveMs);
  }
  for (let sample = 0; sample < SAMPLES; sample++) {
    await sleep(SETTLE_MS);
    const { pid } = (await server.list(`/jobs/${id}/ranks`))[1];
    const killedAtMs = nowMs();
    process.kill(pid, 'SIGKILL');
    await sleep(500);
    const { firstStepAtMs } = await until(async () =>
      (await logged(server, id)).find((line) => line.firstStepAtMs > killedAtMs),
    );
    samples.recovery.push(firstStepAtMs - killedAtMs);
    const { wave } = await server.call('POST', `/jobs/${id}/waves`);
    await server.untilJob(id, ({ lastWave }) => lastWave === wave);
  }
  await server.remove(id);
  yield ['wavemark-shm', `checkpoint_pause_${name}_n2`, median(samples.pause), 'ms'];
  yield ['wavemark-shm', `wave_${name}_n2`, median(samples.wave), 'ms'];
  yield ['wavemark-shm', `kill_to_step_${name}_n2`, median(samples.recovery), 'ms'];
}

function cpuMs(pid) {
  const threadNs = (thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'));
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + threadNs(thread), 0) / 1e6;
}

async function* idle(server) {
  const id = await server.submit('idle', { ranks: 2 });
  await server.untilJob(id, isRunning);
  await sleep(SETTLE_MS);
  const { pid } = (await server.list(`/jobs/${id}/ranks`))[1];
  const beforeMs = cpuMs(pid);
  await sleep(IDLE_MS);
  yield ['wavemark-shm', 'idle_daemon_cpu', (100 * (cpuMs(pid) - beforeMs)) / IDLE_MS, '%'];
  yield ['wavemark-shm', 'idle_daemon_memory', (await server.list(`/jobs/${id}/ranks`))[1].memoryBytes / 1e6, 'MB'];
  await server.remove(id);
}

function* launch(server) {
  const program = fileURLToPath(new URL('programs/empty.ts', import.meta.url));
  for (const ranks of [2, 8]) {
    const samples = Array.from({ length: SAMPLES }, (_, sample) => {
      const directory = join(server.directory, `launch-${ranks}-${sample}`);
      const startedAtMs = nowMs();
      execFileSync(process.execPath, [CLI, 'run', program, '-n', ranks, '--port', '0', '--data-dir', directory], {
        stdio: 'ignore',
      });
      return nowMs() - startedAtMs;
    });
    yield ['wavemark-shm', `launch_n${ranks}`, median(samples), 'ms'];
  }
}

async function* overTransport(server, transport) {
  yield* figuresOf(server, 'point-to-point', 2, transport);
  yield* figuresOf(server, 'collectives', 2, transport);
}

export const groups = {
  shm: (server) => overTransport(server, 'shm'),
  tcp: (server) => overTransport(server, 'tcp'),
  async *crowded(server) {
    for (const transport of ['shm', 'tcp']) yield* figuresOf(server, 'collectives', 8, transport);
  },
  async *recovery(server) {
    for (const mib of [0, 64]) yield* wavesAndRecovery(server, mib);
  },
  async *overhead(server) {
    yield* figuresOf(server, 'empty-steps', 1, 'shm');
    yield* idle(server);
  },
  launch,
};
