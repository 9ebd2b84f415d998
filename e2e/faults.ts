import { fileURLToPath } from 'node:url';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, until } from './support/index.ts';

export function example(name) {
  return fileURLToPath(new URL(`../examples/${name}`, import.meta.url));
}

export function seededRandom(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/**
 * Wraps a program so that it cannot end before the test has injected its faults, however fast the machine is.
 * Until `open` is called its steps are slowed down, and when they run out it takes empty ones.
 */
export function gated(wavemark, program, paceMs) {
  const name = `gate-${crypto.randomUUID()}`;
  const path = wavemark.write(
    `${name}.ts`,
    `import { existsSync } from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    import program from ${JSON.stringify(program)};
    const isOpen = () => existsSync(${JSON.stringify(name)});
    export default {
      ...program,
      async step(context) {
        const { state, step, record } = context;
        if (state.doneAtStep === undefined) {
          if (${paceMs} > 0 && !isOpen()) await sleep(${paceMs});
          const result = await program.step(context);
          if (result !== 'done') return result;
          state.doneAtStep = step + 1;
        }
        if (await record(isOpen)) return 'done';
        await sleep(5);
      },
      finish: (context) => program.finish?.({ ...context, step: context.state.doneAtStep ?? context.step }),
    };`,
  );
  return { path, open: () => wavemark.write(name) };
}

/** Sends SIGKILL to the ranks, and waits until the job has started another attempt because of it. */
export async function killRanks(api, job, ranks) {
  const { attempt } = await api.untilJob(job, 'running');
  const before = await api.ranks(job);
  for (const rank of ranks) process.kill(before[rank].pid, 'SIGKILL');
  await api.untilJob(job, (now) => now.attempt > attempt && now.status === 'running');
  await until('the killed ranks to be replaced', async () => {
    const after = await api.ranks(job);
    return ranks.every((rank) => after[rank].pid !== before[rank].pid);
  });
}

/** Every rank's output in its own order, as JSON text so that a comparison sees each bit, and the result. */
export async function answerOf(api, job) {
  const { result, size } = await api.untilJob(job, 'succeeded');
  const output = Array.from({ length: size }, () => []);
  for (const { rank, value } of await api.all(`/jobs/${job}/output`)) output[rank].push(JSON.stringify(value));
  return { result, output };
}

export async function runCleanly(api, request) {
  const job = await api.submit({ seed: 1, ...request, protocol: 'none' });
  return answerOf(api, job);
}

/** Runs a job with frequent waves, and kills a random rank at each of three random moments after the first wave. */
export async function runWithKills(wavemark, api, request, { paceMs = 0, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const gate = gated(wavemark, request.program, paceMs);
  const job = await api.submit({ seed: 1, every: '20ms', ...request, program: gate.path });
  await api.untilJob(job, ({ lastWave }) => lastWave !== null);
  for (let kill = 0; kill < 3; kill++) {
    await sleep(random() * 150);
    await killRanks(api, job, [Math.floor(random() * request.ranks)]);
  }
  gate.open();
  const answer = await answerOf(api, job);

  const attempts = await api.all(`/jobs/${job}/attempts`);
  expect(attempts).toHaveLength(4);
  expect(attempts.slice(1).map(({ fromWave }) => fromWave)).not.toContain(null);
  expect((await api.waves(job)).map(({ status }) => status)).not.toContain('damaged');
  return { job, answer };
}
