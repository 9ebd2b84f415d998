import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ApiError, Client, type ServerEvent, all } from 'wavemark/client';
import { expect, test, until } from './support/index.ts';
import { TICKER } from './support/ticker.ts';

/** Rank 1 takes far longer over each step, and the others wait for it. It stops mid-step while `hold` exists. */
const LOPSIDED = `
  import { existsSync, writeFileSync } from 'node:fs';
  import { setTimeout as sleep } from 'node:timers/promises';
  export default {
    async step({ comm, step, progress, gauge }) {
      if (comm.rank === 1) {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
        for (; existsSync('hold'); await sleep(10)) writeFileSync('held', '');
      }
      await comm.allreduce(1, 'sum');
      progress(step / 1e5);
      gauge('twice "the" step', 2 * step);
    },
  };`;

test('a live job shows its pace, straggler and traffic, and its metrics go with it', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const client = new Client(api.url, api.token);
  const { id } = await client.submit({
    program: wavemark.write('lopsided.mjs', LOPSIDED),
    ranks: 3,
    name: 'a"b\\',
    every: '1h',
  });
  const job = await api.untilJob(id, ({ stragglers, remainingMs }) => stragglers.length > 0 && remainingMs);
  expect(job).toMatchObject({ stragglers: [1], safety: { verdict: 'noWave' }, atRisk: { steps: job.step } });
  expect(job.stepsPerSecond).toBeLessThan(15);
  const ranks = await all((paging) => client.ranks(id, paging));
  expect(ranks[0].waitingMs).toBeGreaterThan(ranks[1].waitingMs);
  const { messages } = await client.traffic(id);
  expect(messages.map((row, rank) => [row[rank], Math.max(...row) > 0])).toEqual(ranks.map(() => [0, true]));

  await api.takeWave(id);
  process.kill(ranks[2].pid!, 'SIGKILL');
  const recovered = await api.untilJob(
    id,
    ({ attempt, status, stragglers }) => attempt === 2 && status === 'running' && stragglers.length,
  );
  const [attempt] = (await client.attempts(id, { order: 'desc' })).items;
  expect(recovered.timeLost).toEqual({
    wavesMs: (await client.wave(id, 1)).pauseMs,
    failuresMs: attempt.undoneMs! + attempt.recoveryMs!,
  });

  const metrics = await api.outside('/metrics');
  const labels = String.raw`job_id="${id}",job_name="a\"b\\"`;
  expect(metrics).toContain(`wavemark_rank_straggler{${labels},rank="1"} 1\n`);
  expect(metrics).toContain(`wavemark_job_wave_interval_seconds{${labels}} 3600\n`);
  const documented = readFileSync(new URL('../docs/metrics.md', import.meta.url), 'utf8').matchAll(/^\| `(\w+)`/gm);
  expect([...metrics.matchAll(/^# TYPE wavemark_(\w+)/gm)].map(([, name]) => name).toSorted()).toEqual(
    [...documented].map(([, name]) => name).toSorted(),
  );
  await client.cancel(id);
  expect(await api.outside('/metrics')).not.toContain(id);
});

test('an open wave says whom it waits for, and announces its warn states', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const client = new Client(api.url, api.token);
  const source = LOPSIDED.replace("await comm.allreduce(1, 'sum');", 'await sleep(5);');
  const { id } = await client.submit({ program: wavemark.write('apart.mjs', source), ranks: 2, every: 'off' });
  const events: ServerEvent[] = [];
  const done = new AbortController();
  const following = client.follow({ job: id, onEvent: (event) => events.push(event), signal: done.signal });
  await api.untilJob(id, ({ step }) => step);
  const hold = wavemark.write('hold');
  await until('rank 1 to be held', () => existsSync(join(wavemark.path, 'held')));

  const { wave } = await client.takeWave(id);
  await until('rank 0 to save', async () => (await client.wave(id, wave)).ranks[0]?.stage === 'logging');
  expect((await client.wave(id, wave)).waitingFor).toEqual({
    ranks: [1],
    reason: expect.stringContaining('safe point'),
  });
  expect((await client.job(id)).openWave).toBe(wave);
  expect(await client.restartPlan(id, wave)).toMatchObject({
    refusal: expect.stringContaining('not been committed'),
    effect: null,
  });
  await until('live events', () =>
    ['warn', 'ranks', 'ping'].every((type) => events.some((event) => event.type === type)),
  );
  rmSync(hold);
  await api.untilJob(id, ({ lastWave, openWave }) => lastWave === wave && openWave === null);
  done.abort();
  await following;
});

test('charts, ranks and logs outlive a killed control plane, and a client notices both ends of the gap', async ({
  wavemark,
}) => {
  const first = await wavemark.serve();
  const client = new Client(first.api.url, first.api.token);
  const states: string[] = [];
  const types: string[] = [];
  const done = new AbortController();
  const following = client.follow({
    onEvent: ({ type }) => types.push(type),
    onConnection: (state) => states.push(state),
    signal: done.signal,
  });
  const { id } = await client.submit({ program: TICKER, ranks: 2, every: 'off' });
  await first.api.takeWave(id);
  const samples = await until('samples', () => client.samples(id).then((found) => found.length > 2 && found));
  first.server.kill('SIGKILL');
  await first.server.done;

  const { api } = await wavemark.serve(['--port', new URL(first.api.url).port]);
  await until('the client to be told to read again', () => types.includes('reset'));
  expect(states.slice(-3)).toEqual(['live', 'stale', 'live']);
  expect((await client.samples(id)).slice(0, samples.length)).toEqual(samples);
  expect((await client.ranks(id)).items[1]).toMatchObject({ status: 'stopped', memoryBytes: expect.any(Number) });
  expect(await (await client.downloadLogs(id, { search: 'RANK 1' })).text()).toMatch(
    /^\S+Z rank=1 attempt=1 stdout rank 1 begins\n$/,
  );
  expect((await wavemark.run(['logs', id, '--rank', '0', '--json'])).json).toMatchObject([{ line: 'rank 0 begins' }]);
  await client.resume(id);
  await api.untilJob(id, 'running');
  expect(await client.job(id)).toMatchObject({ attempt: 2, timeLost: { failuresMs: 0 } });
  expect((await client.ranks(id)).items[0].restores).toBe(0);
  done.abort();
  await following;
  await expect(
    new Client(api.url, 'wrong').follow({ onEvent() {}, signal: new AbortController().signal }),
  ).rejects.toThrow(ApiError);
});

test('a restart does what its plan said', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const client = new Client(api.url, api.token);
  const { id } = await client.submit({ program: TICKER, ranks: 1, every: 'off' });
  const stepOn = async () => {
    await api.untilJob(id, ({ atRisk }) => atRisk!.steps > 2);
    return client.wave(id, await api.takeWave(id));
  };
  const [early, late] = [await stepOn(), await stepOn()];
  wavemark.write('stop');
  const { step } = await api.untilJob(id, 'succeeded');
  const redoSteps = step! - early.step!;
  const { effect } = await client.restartPlan(id, early.wave);
  expect(effect).toMatchObject({
    inLine: true,
    dropsResult: true,
    laterWaves: 1,
    keptOutput: early.step,
    droppedOutput: redoSteps,
    redoSteps,
  });
  expect(effect!.redoMs).toBeGreaterThan(0);

  await client.restart(id, { wave: early.wave });
  expect((await api.untilJob(id, 'succeeded')).branch).toBe(effect!.branch);
  const lines = (await (await client.downloadOutput(id)).text()).trim().split('\n');
  expect(lines).toHaveLength(effect!.keptOutput + 1);
  expect((await client.output(id, { attempt: 2 })).items).toMatchObject([
    { value: `{"label":"tick","step":${early.step}}` },
  ]);
  expect((await client.restartPlan(id, late.wave)).effect).toMatchObject({
    inLine: false,
    keptOutput: late.step,
    droppedOutput: 1,
  });
});
