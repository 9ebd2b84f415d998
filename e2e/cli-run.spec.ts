import { expect, test, until } from './support/index.ts';
import { TICKER, ticks } from './support/ticker.ts';

const RUN = ['run', TICKER, '-n', '2', '--json'];

test('run writes output and the result to stdout, logs to stderr, and leaves no process', async ({ wavemark }) => {
  const run = await wavemark.run([...RUN, '--arg', 'steps=2']);
  expect(wavemark.processes()).toEqual([]);
  expect(run.status).toBe(0);
  expect(run.json).toEqual([
    ...ticks(0, 2).map((value) => ({ type: 'output', rank: 0, value })),
    { type: 'result', job: await run.job(), value: 2 },
  ]);
  expect(run.stderr).toContain('[1] rank 1 begins');
  expect(run.stderr).not.toContain('\x1b');
});

test('without --json a string is printed as itself, and logs cannot steer the terminal', async ({ wavemark }) => {
  const source = `export default { init({ emit }) {
    emit('two words'); emit([1]); console.log('\\x1b[2J\\x1b]0;title\\x07plain\\b'); return {};
  } };`;
  const run = await wavemark.run(['run', wavemark.write('my text.mjs', source), '-n', '1']);
  expect(run).toMatchObject({ status: 0, stdout: 'two words\n[1]\n' });
  expect((await wavemark.run(['logs', 'my text'])).stdout).toBe('[0] plain\ufffd\n');
});

test('a failed job prints its error once and exits 1, and can be resumed', async ({ wavemark }) => {
  const source = `import { existsSync } from 'node:fs';
    export default { step() { if (!existsSync('fixed')) throw new Error('out of cheese'); return 'done'; } };`;
  const run = await wavemark.run(['run', wavemark.write('fails.mjs', source), '-n', '1']);
  expect(run).toMatchObject({ status: 1, stdout: '' });
  expect(run.stderr.match(/out of cheese/g)).toHaveLength(1);
  wavemark.write('fixed');
  expect((await wavemark.run(['resume', 'fails'])).status).toBe(0);
});

test('SIGUSR1 takes a wave, SIGINT suspends, and resume and restart print only what is new', async ({ wavemark }) => {
  const run = wavemark.start(RUN);
  const job = await run.job();
  const api = await wavemark.api();
  await api.untilJob(job, ({ step }) => step);
  run.kill('SIGUSR1');
  await run.printed('stdout', /\n/);
  process.kill((await api.ranks(job))[1].pid!, 'SIGKILL');
  await run.printed('stderr', /Recovered from wave 1 in [\d.]+m?s: rank 1/);
  run.kill('SIGINT');
  expect((await run.done).status).toBe(75);
  expect(run.stderr).toMatch(new RegExp(`Suspended at wave 2 .*\n  wavemark resume ${job}\n$`));
  expect(wavemark.processes()).toEqual([]);

  wavemark.write('stop');
  const resume = await wavemark.run(['resume', '--json']);
  expect(resume.status).toBe(0);
  expect([...run.output, ...resume.output]).toEqual(ticks(0, resume.result));

  const restart = await wavemark.run(['restart', job, '--wave', '1', '--arg', 'label=again', '--json']);
  const forkStep = restart.result - 1;
  expect(restart.output).toEqual(ticks(forkStep, forkStep + 1, 'again'));
  const output = await wavemark.run(['output', job, '--json']);
  expect(output.output).toEqual([...ticks(0, forkStep), ...restart.output]);
});

test('SIGTERM to every process at once still gives a last wave', async ({ wavemark }) => {
  const run = wavemark.start(RUN);
  await (await wavemark.api()).untilJob(await run.job(), ({ step }) => step);
  for (const pid of wavemark.processes()) process.kill(pid, 'SIGTERM');
  expect((await run.done).status).toBe(75);
  expect(run.stderr).toContain('Suspended at wave 1');
  expect(wavemark.processes()).toEqual([]);
  wavemark.write('stop');
  const resume = await wavemark.run(['resume', '--json']);
  expect([...run.output, ...resume.output]).toEqual(ticks(0, resume.result));
});

test('a second signal stops a job whose last wave waits for a long step', async ({ wavemark }) => {
  const run = wavemark.start([...RUN, '--arg', 'stepMs=1000000']);
  await (await wavemark.api()).untilJob(await run.job(), 'running');
  run.kill('SIGINT');
  await run.printed('stderr', /again to stop at once/);
  run.kill('SIGINT');
  expect((await run.done).status).toBe(75);
  expect(run.stderr).toContain('Suspended with no wave');
  expect(wavemark.processes()).toEqual([]);
});

test('SIGKILL ends the ranks and the control plane, and loses no output', async ({ wavemark }) => {
  const run = wavemark.start([...RUN, '--every', '20ms']);
  await run.printed('stdout', /\n/);
  run.kill('SIGKILL');
  await wavemark.untilNoProcess();
  wavemark.write('stop');
  const resume = await wavemark.run(['resume', '--json']);
  // The kill may fall between printing a page and noting that it was printed.
  const firstStep = resume.output[0].step;
  expect(firstStep).toBeLessThanOrEqual(run.output.length);
  expect(resume.output).toEqual(ticks(firstStep, resume.result));
});

test('when its reader goes away, run suspends the job quietly', async ({ wavemark }) => {
  const run = wavemark.start([...RUN, '--every', '20ms']);
  await run.printed('stdout', /\n/);
  run.child.stdout.destroy();
  expect((await run.done).status).toBe(75);
  expect(run.stderr).not.toMatch(/EPIPE|error/i);
});

test('a second run outlives the command whose control plane it uses', async ({ wavemark }) => {
  const first = wavemark.start(RUN);
  const firstJob = await first.job();
  const api = await wavemark.api();
  const second = wavemark.start(RUN);
  const secondJob = await second.job();
  await api.untilJob(secondJob, 'running');
  first.kill('SIGKILL');
  await api.untilJob(firstJob, 'suspended');
  expect(await api.job(secondJob)).toMatchObject({ status: 'running', attempt: 1 });
  wavemark.write('stop');
  expect((await second.done).status).toBe(0);
  expect(second.output).toEqual(ticks(0, second.result));
  await wavemark.untilNoProcess();
});

test('runs that start together share one control plane', async ({ wavemark }) => {
  const runs = await Promise.all([1, 2, 3].map((steps) => wavemark.run([...RUN, '--arg', `steps=${steps}`])));
  expect(runs.map(({ status, result }) => [status, result])).toEqual([1, 2, 3].map((steps) => [0, steps]));
  expect((await wavemark.run(['jobs', '--json'])).json).toHaveLength(3);
});

test('run says so when its control plane dies', async ({ wavemark }) => {
  const run = wavemark.start(RUN);
  const job = await run.job();
  await until('the ranks to begin', () => run.stderr.includes('begins'));
  process.kill((await wavemark.owner()).pid, 'SIGKILL');
  expect((await run.done).status).toBe(1);
  expect(run.stderr).toMatch(new RegExp(`does not answer.*\n.*wavemark resume ${job}`));
});
