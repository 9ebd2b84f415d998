import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Api, expect, test, until } from './support/index.ts';
import { TICKER, ticks } from './support/ticker.ts';

async function committed(api: Api, job: string) {
  return (await api.waves(job)).filter(({ status }) => status === 'committed').map(({ wave }) => wave);
}

/** Takes waves at different steps, so that no two have the same state. */
async function takeWaves(api: Api, job: string, count: number) {
  for (let taken = 0; taken < count; taken++) {
    await api.untilJob(job, ({ status, step, head }) => status === 'running' && step! > (head?.step ?? 0));
    await api.takeWave(job);
  }
}

test('a restart grows a branch, and retention keeps tips, pins and the new waves', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const job = await api.submit({ program: TICKER, ranks: 1, every: 'off', keep: 2, args: { stepMs: 2 } });
  await takeWaves(api, job, 2);
  const base = await api.ok('PATCH', `/jobs/${job}/waves/2`, { pinned: true });
  await takeWaves(api, job, 3);
  await expect.poll(() => committed(api, job)).toEqual([2, 4, 5]);

  const restart = (body: object) => api.call('POST', `/jobs/${job}/restart`, body);
  expect(await restart({ wave: 1 })).toMatchObject({ status: 409, text: expect.stringContaining('has expired') });
  expect((await api.call('PATCH', `/jobs/${job}/waves/1`, { pinned: true })).status).toBe(409);
  expect((await restart({ wave: 9 })).status).toBe(404);
  expect((await restart({ wave: 2, ranks: 3 })).status).toBe(400);
  expect((await restart({ wave: 2, args: { lable: 'x' } })).status).toBe(400);
  expect(await api.job(job)).toMatchObject({ status: 'running', attempt: 1 });

  expect(await restart({ wave: 2, args: { label: 'tock' } })).toMatchObject({
    status: 202,
    body: { status: 'starting', branch: 2, head: { wave: 2 }, args: { label: 'tock', stepMs: 2 } },
  });
  expect(await api.output(job)).toEqual(ticks(0, base.step));
  expect(await committed(api, job)).toEqual([2, 4, 5]);

  // A recovery takes the branch's own base, though the old branch has newer waves.
  await api.untilJob(job, 'running');
  process.kill((await api.ranks(job))[0].pid!, 'SIGKILL');
  await api.untilJob(job, ({ attempt }) => attempt === 3);
  expect((await api.all(`/jobs/${job}/attempts`)).slice(1)).toMatchObject([
    { cause: 'restart', fromWave: 2 },
    { cause: 'recovery', fromWave: 2 },
  ]);

  await takeWaves(api, job, 3);
  wavemark.write('stop');
  const { step } = await api.untilJob(job, 'succeeded');
  expect(await api.output(job)).toEqual([...ticks(0, base.step), ...ticks(base.step, step!, 'tock')]);
  expect((await api.waves(job))[5]).toMatchObject({ wave: 6, parent: 2, branch: 2 });
  await expect.poll(() => committed(api, job)).toEqual([2, 5, 7, 8]);

  await api.ok('PATCH', `/jobs/${job}/waves/2`, { pinned: false });
  expect(await committed(api, job)).toEqual([5, 7, 8]);
  expect(readdirSync(join(wavemark.dataDirectory, 'jobs', job, 'chunks')).length).toBeLessThanOrEqual(3);
});

test('the wave that an operator chose is refused when damaged, not swapped for another', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const job = await api.submit({ program: TICKER, ranks: 1, every: 'off' });
  const chunks = join(wavemark.dataDirectory, 'jobs', job, 'chunks');
  await takeWaves(api, job, 1);
  const good = readdirSync(chunks);
  await takeWaves(api, job, 1);
  await api.ok('POST', `/jobs/${job}/cancel`);
  const lost = readdirSync(chunks).filter((name) => !good.includes(name));
  expect(lost).toHaveLength(1);
  rmSync(join(chunks, lost[0]));

  await api.ok('POST', `/jobs/${job}/restart`, { wave: 2 });
  expect((await api.untilJob(job, 'failed')).error).toMatch(/Damage in wave 2.*No good wave is left/s);
  expect((await api.waves(job)).map(({ status }) => status)).toEqual(['committed', 'damaged']);

  wavemark.write('stop');
  await api.ok('POST', `/jobs/${job}/restart`, { wave: 1 });
  const { step } = await api.untilJob(job, 'succeeded');
  expect(await api.output(job)).toEqual(ticks(0, step!));
});

test('a wave does not expire while a restart from it is being prepared', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const job = await api.submit({ program: TICKER, ranks: 1, every: '50ms', keep: 10 });
  const program = wavemark.write(
    'slow.ts',
    `import { existsSync } from 'node:fs';
     export { default } from ${JSON.stringify(TICKER)};
     while (!existsSync('stop')) await new Promise((resolve) => setTimeout(resolve, 10));`,
  );
  const wave = (await api.untilJob(job, ({ lastWave }) => lastWave)).lastWave!;
  const restart = api.call('POST', `/jobs/${job}/restart`, { wave, program });
  await until('a later wave to expire', async () => (await api.waves(job))[wave]?.status === 'expired');
  wavemark.write('stop');
  expect(await restart).toMatchObject({ status: 202, body: { head: { wave } } });
  const { step } = await api.untilJob(job, 'succeeded');
  expect(await api.output(job)).toEqual(ticks(0, step!));
});
