import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Api, expect, test, until } from './support/index.ts';
import { TICKER, ticks } from './support/ticker.ts';

/** Reads events, without pings, up to the first that `isLast` accepts. */
async function readEvents(stream: Response, isLast: (event: any) => boolean) {
  const events = [];
  let text = '';
  for await (const piece of stream.body!.pipeThrough(new TextDecoderStream())) {
    const blocks = (text + piece).split('\n\n');
    text = blocks.pop()!;
    for (const [, id, data] of blocks.join('\n').matchAll(/^id: (.*)\nevent: .*\ndata: (.*)$/gm)) {
      if (JSON.parse(data).type === 'ping') continue;
      events.push({ id, ...JSON.parse(data) });
      if (isLast(events.at(-1))) return events;
    }
  }
  throw new Error('The event stream ended.');
}

async function metric(api: Api, name: string) {
  const lines = (await api.outside('/metrics')).split('\n');
  return Number(lines.find((line) => line.startsWith(`${name} `))?.split(' ')[1]);
}

test('a job shows its ranks, waves, recovery, logs and output, and leaves nothing when deleted', async ({
  wavemark,
}) => {
  const { api } = await wavemark.serve();
  const submitted = await api.call('POST', '/jobs', { program: TICKER, ranks: 2, every: 'off' });
  expect(submitted).toMatchObject({
    status: 201,
    body: { name: 'ticker', status: 'starting', size: 2, lastWave: null },
  });
  const { id } = submitted.body;
  await api.untilJob(id, ({ step }) => step);
  const [node] = await api.all('/nodes');
  expect(node).toMatchObject({ status: 'connected', used: 2 });

  const wave = await api.takeWave(id);
  const detail = await api.ok('GET', `/jobs/${id}/waves/${wave}`);
  expect(detail).toMatchObject({ wave: 1, parent: null, status: 'committed', exact: true, attempt: 1 });
  expect(detail.ranks).toMatchObject([0, 1].map((rank) => ({ rank, stage: 'done', step: detail.step })));
  expect(await api.all(`/jobs/${id}/waves/1/messages`)).toHaveLength(detail.loggedMessages);
  expect(await api.output(id)).toEqual(ticks(0, detail.step));
  expect((await api.call('DELETE', `/jobs/${id}`)).status).toBe(409);

  const ranks = await api.ranks(id);
  expect(ranks[1]).toMatchObject({ rank: 1, status: 'running', host: node.name, restores: 0 });
  process.kill(ranks[1].pid!, 'SIGKILL');
  await api.untilJob(id, ({ attempt, status }) => attempt === 2 && status === 'running');
  wavemark.write('stop');
  const job = await api.untilJob(id, 'succeeded');

  expect(job).toMatchObject({ recoveries: 1, step: job.result, gauges: { total: job.result }, error: null });
  expect(await api.all(`/jobs/${id}/attempts`, 1)).toMatchObject([
    { cause: 'start', status: 'failed', reason: expect.stringContaining('rank 1') },
    { cause: 'recovery', status: 'succeeded', fromWave: 1, recoveryMs: expect.any(Number) },
  ]);
  expect((await api.all(`/jobs/${id}/output`, 7)).map(({ value }) => value)).toEqual(ticks(0, job.step!));
  const logs = await api.all<{ line: string }>(`/jobs/${id}/logs`, 1);
  expect(logs.map(({ line }) => line).toSorted()).toEqual(['rank 0 begins', 'rank 1 begins']);
  const stopped = { status: 'stopped', pid: null, step: job.step, restores: 1 };
  expect(await api.all(`/jobs/${id}/ranks`, 1)).toMatchObject([stopped, stopped]);
  expect(await metric(api, 'wavemark_waves_total{outcome="committed"}')).toBe(1);
  expect(await metric(api, 'wavemark_recoveries_total')).toBe(1);
  expect(await metric(api, 'wavemark_jobs{status="succeeded"}')).toBe(1);

  for (const action of ['suspend', 'resume', 'cancel', 'waves']) {
    expect((await api.call('POST', `/jobs/${id}/${action}`)).status, action).toBe(409);
  }
  expect((await api.call('DELETE', `/jobs/${id}`)).status).toBe(204);
  expect((await api.call('GET', `/jobs/${id}`)).status).toBe(404);
  expect(readdirSync(join(wavemark.dataDirectory, 'jobs'))).toEqual([]);
});

test('jobs wait for an agent, page newest first, and answer to a unique name', async ({ wavemark }) => {
  const { api } = await wavemark.serve(['--no-local-agent']);
  const ids = [];
  for (const name of ['twin', 'twin', 'a/b é?']) ids.push(await api.submit({ program: TICKER, ranks: 1, name }));
  expect((await api.all('/jobs', 2)).map(({ id }) => id)).toEqual(ids.toReversed());
  expect(await api.job(encodeURIComponent('a/b é?'))).toMatchObject({ id: ids[2], status: 'starting', attempt: 0 });
  expect((await api.call('GET', '/jobs/twin')).body.detail).toContain(`${ids[1]}, ${ids[0]}`);
  expect(await api.all('/nodes')).toEqual([]);
  expect(await api.call('POST', `/jobs/${ids[0]}/cancel`)).toMatchObject({
    status: 202,
    body: { status: 'cancelled' },
  });
  expect((await api.ok('GET', '/jobs?status=cancelled')).items).toMatchObject([{ id: ids[0] }]);
});

test('a repeated Idempotency-Key makes one job, at the same moment and after a restart', async ({ wavemark }) => {
  const first = await wavemark.serve(['--no-local-agent']);
  const submit = (api: Api, ranks: number) =>
    api.call('POST', '/jobs', { program: TICKER, ranks }, { 'idempotency-key': 'once' });
  const answers = await Promise.all([submit(first.api, 1), submit(first.api, 1)]);
  first.server.kill('SIGTERM');
  expect((await first.server.done).status).toBe(0);

  const { api } = await wavemark.serve(['--no-local-agent']);
  answers.push(await submit(api, 1));
  expect(answers.map(({ status, text }) => [status, text])).toEqual(answers.map(() => [201, answers[0].text]));
  expect((await submit(api, 2)).status).toBe(422);
  expect(await api.all('/jobs')).toHaveLength(1);
});

test('a call that was cut short by a crash is not made again under its key', async ({ wavemark }) => {
  const first = await wavemark.serve(['--no-local-agent']);
  const source =
    'import fs from "node:fs"; fs.writeFileSync("checking", ""); await new Promise((go) => setTimeout(go, 9000));';
  const program = wavemark.write('slow.mjs', `${source} export default {};`);
  const submit = (api: Api) => api.call('POST', '/jobs', { program, ranks: 1 }, { 'idempotency-key': 'once' });
  const lost = expect(submit(first.api)).rejects.toThrow('fetch failed');
  await until('the check', () => readdirSync(wavemark.path).includes('checking'));
  first.server.kill('SIGKILL');
  await Promise.all([lost, first.server.done]);

  const { api } = await wavemark.serve(['--no-local-agent']);
  expect((await submit(api)).body).toMatchObject({ status: 409, detail: expect.stringContaining('cut short') });
  const refused = () => api.call('POST', '/jobs', { program: 'late.mjs', ranks: 1 }, { 'idempotency-key': 'twice' });
  expect((await refused()).status).toBe(400);
  wavemark.write('late.mjs', 'export default {};');
  expect((await refused()).status).toBe(201);
});

test('events tell a job’s story, and go on from the last one seen', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const stream = await api.open('GET', '/events');
  const job = await api.submit({ program: TICKER, ranks: 1, every: 'off' });
  const before = await readEvents(stream, ({ status }) => status === 'running');
  expect(before[0]).toMatchObject({ type: 'job', job, status: 'starting' });

  await api.takeWave(job);
  wavemark.write('stop');
  await api.untilJob(job, 'succeeded');
  const resumed = await api.open('GET', `/events?job=${job}`, undefined, { 'last-event-id': before.at(-1).id });
  const after = await readEvents(resumed, ({ status }) => status === 'succeeded');
  const story = after.filter(({ status }) => status).map(({ type, status }) => `${type} ${status}`);
  expect([...new Set(story)]).toEqual(['wave running', 'wave committed', 'job succeeded']);

  const stale = await api.open('GET', '/events', undefined, { 'last-event-id': 'gone-1' });
  expect(await readEvents(stale, () => true)).toMatchObject([{ type: 'reset' }]);
});

test('when the agent dies, another takes its ranks', async ({ wavemark }) => {
  const { api, server } = await wavemark.serve();
  const job = await api.submit({ program: TICKER, ranks: 2, every: '50ms' });
  await api.untilJob(job, ({ lastWave }) => lastWave);
  const [agent] = wavemark.childrenOf(server.child.pid!);
  const lost = [agent, ...wavemark.childrenOf(agent)];
  process.kill(agent, 'SIGKILL');
  await api.untilJob(job, ({ attempt, status }) => attempt === 2 && status === 'running');
  await until('the old ranks to end', () => !wavemark.processes().some((pid) => lost.includes(pid)));
  wavemark.write('stop');
  const { step } = await api.untilJob(job, 'succeeded');
  expect(await api.output(job)).toEqual(ticks(0, step!));
  expect((await api.all(`/jobs/${job}/attempts`))[0].reason).toContain('was lost with its agent (SIGKILL)');
});

test('a job whose control plane was killed is suspended, and resumes with its stored code', async ({ wavemark }) => {
  const program = wavemark.write('copy.ts', `export { default } from ${JSON.stringify(TICKER)};`);
  const first = await wavemark.serve();
  const job = await first.api.submit({ program, ranks: 2, every: '10ms' });
  await first.api.untilJob(job, ({ lastWave }) => lastWave! >= 3);
  first.server.kill('SIGKILL');
  await wavemark.untilNoProcess();
  wavemark.write('copy.ts', 'no longer a program');

  const { api } = await wavemark.serve();
  expect((await api.job(job)).status).toBe('suspended');
  expect((await api.waves(job)).map(({ status }) => status)).not.toContain('running');
  wavemark.write('stop');
  expect((await api.call('POST', `/jobs/${job}/resume`)).status).toBe(202);
  const { step } = await api.untilJob(job, 'succeeded');
  expect(await api.output(job)).toEqual(ticks(0, step!));
});
