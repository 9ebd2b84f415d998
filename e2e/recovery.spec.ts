import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerOf, example, gated, killRanks, runCleanly, runWithKills } from './faults.ts';
import { expect, program, test, until } from './support/index.ts';

const committed = (waves) => waves.filter(({ status }) => status === 'committed' || status === 'expired');

function expectSoundBank({ result, output }, ranks, transfers) {
  expect(result).toEqual({ total: ranks * 10_000, expected: ranks * 10_000, transfers: ranks * transfers });
  const ids = output.flat().map((json) => JSON.parse(json).id);
  const all = Array.from({ length: ranks * transfers }, (_, at) => `${at % ranks}-${Math.floor(at / ranks)}`);
  expect(ids.sort()).toEqual(all.sort());
}

for (const transport of ['shm', 'tcp']) {
  test(`bank conserves its money and emits each transfer once through kills, over ${transport}`, async ({
    wavemark,
  }) => {
    const { api } = await wavemark.serve();
    const request = { program: example('bank.ts'), ranks: 4, transport, args: { transfers: 1500 } };
    expectSoundBank((await runWithKills(wavemark, api, request)).answer, 4, 1500);
  });
}

test('bank has logged messages in its waves, and is sound after a restart from an old one', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const job = await api.submit({ program: example('bank.ts'), ranks: 4, every: '5ms', keep: 10_000 });
  expectSoundBank(await answerOf(api, job), 4, 2000);

  const waves = committed(await api.waves(job)).sort((a, b) => a.wave - b.wave);
  const old = waves.find(({ loggedMessages }) => loggedMessages > 0);
  expect(old.wave).toBeLessThan(waves.at(-1).wave);
  const messages = await api.all(`/jobs/${job}/waves/${old.wave}/messages`);
  expect(messages).toHaveLength(old.loggedMessages);
  expect(messages[0]).toMatchObject({ tag: 'deposit', preview: expect.stringContaining('amount') });

  await api.ok('POST', `/jobs/${job}/restart`, { wave: old.wave });
  await api.untilJob(job, ({ attempt }) => attempt === 2);
  expectSoundBank(await answerOf(api, job), 4, 2000);
  expect(await api.all(`/jobs/${job}/attempts`)).toMatchObject([{ fromWave: null }, { fromWave: old.wave }]);
});

for (const [name, args] of Object.entries({
  'pi.ts': { samples: 2000, rounds: 3000 },
  'heat.ts': { size: 64, steps: 6000, reportEvery: 50 },
})) {
  test(`${name} has only exact waves, and gives the same bits through kills`, async ({ wavemark }) => {
    const { api } = await wavemark.serve();
    const request = { program: example(name), ranks: 3, args };
    const gate = gated(wavemark, request.program, 0);
    const job = await api.submit({ ...request, program: gate.path, seed: 1, every: '1ms' });
    await api.untilJob(job, ({ lastWave }) => lastWave >= 3);
    gate.open();
    const clean = await answerOf(api, job);
    const waves = committed(await api.waves(job));
    expect(waves.length).toBeGreaterThan(0);
    expect(waves.filter(({ exact }) => !exact)).toEqual([]);
    expect((await runWithKills(wavemark, api, request, { paceMs: 1 })).answer).toEqual(clean);
  });
}

test('pi and heat give the answers that mathematics does', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const pi = await runCleanly(api, { program: example('pi.ts'), ranks: 2, args: { rounds: 5 } });
  expect(pi.result).toBeCloseTo(Math.PI, 2);
  // By symmetry, a plate with one hot edge settles at a quarter of that edge's temperature.
  const heat = await runCleanly(api, { program: example('heat.ts'), ranks: 3, args: { size: 16, steps: 1500 } });
  expect(heat.result.meanTemperature).toBeCloseTo(25, 6);
});

test('a program with uneven steps, wildcards, clocks and random numbers restores from waves that are not exact', async ({
  wavemark,
}) => {
  const { api } = await wavemark.serve();
  const job = await api.submit({ program: program('uneven.ts'), ranks: 4, every: 'off', keep: 1000 });
  const restored = [];
  for (let kill = 0; kill < 4; kill++) {
    await api.untilJob(job, 'running');
    const wave = await until('a wave that is not exact', async () => {
      const taken = await api.ok('GET', `/jobs/${job}/waves/${await api.takeWave(job)}`);
      return !taken.exact && taken.wave;
    });
    restored.push(wave);
    await killRanks(api, job, [kill]);
  }
  wavemark.write('stop');

  const { result: served, output } = await answerOf(api, job);
  for (const client of [1, 2, 3]) {
    expect(output[client].map((json) => JSON.parse(json))).toEqual(served.filter(([asker]) => asker === client));
  }
  expect(output[1].length).toBeGreaterThan(output[3].length);
  expect((await api.all(`/jobs/${job}/attempts`)).map(({ fromWave }) => fromWave)).toEqual([null, ...restored]);
});

test('a program that a replay cannot follow gets a divergence report, never a wrong answer', async ({ wavemark }) => {
  const source = readFileSync(program('uneven.ts'), 'utf8').replace(
    'await record(() => process.pid)',
    'crypto.getRandomValues(new Uint32Array(1))[0]',
  );
  const { api } = await wavemark.serve();
  const job = await api.submit({ program: wavemark.write('unrecorded.ts', source), ranks: 3, every: 'off' });
  const { wave } = await until('a wave in which rank 0 has an early message', async () => {
    await api.untilJob(job, 'running');
    const taken = await api.ok('GET', `/jobs/${job}/waves/${await api.takeWave(job)}`);
    return taken.ranks[0].earlyMessages > 0 && taken;
  });
  await api.ok('POST', `/jobs/${job}/restart`, { wave });
  const { error } = await until('the job to fail', async () => {
    const now = await api.job(job);
    return now.status === 'failed' && now;
  });
  expect(error).toMatch(
    new RegExp(`^Divergence in wave ${wave}: rank \\d, step \\d+: message \\d+ from rank \\d differs`),
  );
});

test('survivors keep their process but not their module variables, and two ranks may die at once', async ({
  wavemark,
}) => {
  const path = wavemark.write(
    'fresh.ts',
    `import { setTimeout as sleep } from 'node:timers/promises';
    let steps = 0;
    export default {
      async step({ comm, gauge, step }) {
        gauge('forgotten', step - steps++);
        await comm.barrier();
        await sleep(2);
      },
    };`,
  );
  const { api } = await wavemark.serve();
  const job = await api.submit({ program: path, ranks: 3, every: 'off' });
  await api.untilJob(job, ({ step }) => step > 0);
  await api.takeWave(job);
  const before = await api.ranks(job);
  await killRanks(api, job, [0, 1]);
  const { head } = await api.job(job);
  await expect
    .poll(async () => (await api.ranks(job))[2])
    .toMatchObject({ pid: before[2].pid, gauges: { forgotten: head.step } });
});

test('with no wave yet, a killed job starts over and emits everything once', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const request = { program: example('pi.ts'), ranks: 2, seed: 1, args: { samples: 100, rounds: 20 } };
  const gate = gated(wavemark, request.program, 0);
  const job = await api.submit({ ...request, program: gate.path, protocol: 'none' });
  await api.untilJob(job, ({ step }) => step >= 20);
  await killRanks(api, job, [0]);
  expect(await api.output(job)).toEqual([]);
  gate.open();
  expect(await answerOf(api, job)).toEqual(await runCleanly(api, request));
});

test('a damaged wave is marked, its parent is restored, and repeated output is dropped', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const request = { program: example('pi.ts'), ranks: 2, seed: 1, args: { samples: 100, rounds: 2000 } };
  const gate = gated(wavemark, request.program, 5);
  const job = await api.submit({ ...request, program: gate.path, every: 'off' });
  const chunks = () =>
    readdirSync(wavemark.dataDirectory, { recursive: true }).filter((path) => /chunks.+[0-9a-f]{32}$/.test(path));
  await api.untilJob(job, 'running');
  const good = await api.takeWave(job);
  const [older, { head }] = [chunks(), await api.job(job)];
  await api.untilJob(job, ({ step }) => step > head.step + 2);
  const bad = await api.takeWave(job);

  const victim = join(
    wavemark.dataDirectory,
    chunks().find((path) => !older.includes(path)),
  );
  writeFileSync(
    victim,
    readFileSync(victim).map((byte, at) => (at === 20 ? byte ^ 1 : byte)),
  );
  await killRanks(api, job, [0, 1]);
  gate.open();
  expect(await answerOf(api, job)).toEqual(await runCleanly(api, request));
  expect((await api.ok('GET', `/jobs/${job}/waves/${bad}`)).status).toBe('damaged');
  expect((await api.all(`/jobs/${job}/attempts`)).at(-1).fromWave).toBe(good);
});

test('a frozen rank is replaced', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const request = { program: example('pi.ts'), ranks: 2, seed: 1, args: { samples: 100, rounds: 50 } };
  const gate = gated(wavemark, request.program, 5);
  const job = await api.submit({ ...request, program: gate.path, every: '20ms' });
  await api.untilJob(job, ({ lastWave }) => lastWave !== null);
  process.kill((await api.ranks(job))[1].pid, 'SIGSTOP');
  gate.open();
  expect(await answerOf(api, job)).toEqual(await runCleanly(api, request));
  expect((await api.all(`/jobs/${job}/attempts`))[0].reason).toBe('rank 1 stopped answering');
});
