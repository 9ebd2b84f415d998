import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from './support/index.ts';
import { TICKER, ticks } from './support/ticker.ts';

test('a detached job can be watched and steered, and its control plane ends with it', async ({ wavemark }) => {
  const detach = await wavemark.run(['run', TICKER, '-n', '2', '--name', 'nightly', '--detach']);
  expect(detach.status).toBe(0);
  const job = detach.stdout.trim();
  const follower = wavemark.start(['logs', 'nightly', '-f']);
  await (await wavemark.api()).untilJob(job, ({ step }) => step);
  const stdoutOf = async (...args: string[]) => (await wavemark.run(args)).stdout;

  expect(await stdoutOf('jobs')).toMatch(new RegExp(`^JOB +NAME +STATUS.*\n${job} +nightly +running`));
  expect(await stdoutOf('status', job)).toMatch(/Status +running.*RANK.*\n +0 +running.*\n +1 +running/s);
  expect(await stdoutOf('checkpoint', job)).toMatch(/^Wave 1 committed in/);
  expect(await stdoutOf('pin', job, '--wave', '1')).toBe('Wave 1 is pinned.\n');
  expect(await stdoutOf('waves', job)).toMatch(/\n +1 +committed.*head, pinned, exact\n$/);
  expect(await wavemark.run(['delete', job])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Cancel it'),
  });

  const suspend = await wavemark.run(['suspend', job, '--json']);
  expect(suspend.json).toMatchObject([{ status: 'suspended', lastWave: 2 }]);
  expect(await follower.done).toMatchObject({ status: 0, stdout: expect.stringContaining('[1] rank 1 begins') });
  await wavemark.untilNoProcess();

  // Nobody has seen its output yet, so all of it is new.
  wavemark.write('stop');
  const resume = await wavemark.run(['resume', '--json']);
  expect(resume.output).toEqual(ticks(0, resume.result));
  expect(await stdoutOf('output', job, '--result')).toBe(`${resume.result}\n`);
  expect((await wavemark.run(['delete', job])).status).toBe(0);
  expect(await stdoutOf('jobs', '--json')).toBe('');
});

test('a data directory has one owner, which suspends its jobs when it is stopped', async ({ wavemark }) => {
  const { api, server } = await wavemark.serve();
  const second = await wavemark.run(['serve']);
  expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining(`(process ${server.child.pid}, at`) });
  const taken = await wavemark.run(['serve', '--data-dir', 'other', '--port', new URL(api.url).port]);
  expect(taken).toMatchObject({ status: 1, stderr: expect.stringContaining('is in use') });

  const [cancelled, suspended] = [1, 2].map(() => wavemark.start(['run', TICKER, '-n', '1']));
  await api.untilJob(await suspended.job(), 'running');
  expect((await wavemark.run(['cancel', await cancelled.job()])).status).toBe(0);
  expect(await cancelled.done).toMatchObject({ status: 1, stderr: expect.stringContaining('Cancelled') });

  server.kill('SIGTERM');
  expect(await suspended.done).toMatchObject({ status: 75, stderr: expect.stringContaining('Suspended at wave 1') });
  expect((await server.done).status).toBe(0);
  expect(wavemark.processes()).toEqual([]);
});

test('wrong usage exits 2 with the reason, and leaves no job, bundle or process', async ({ wavemark }) => {
  const mistakes = [
    [['rnu'], 'Did you mean run?'],
    [['run'], "missing required argument 'program'"],
    [['run', TICKER, '-n', 'four'], 'Give a whole number'],
    [['run', TICKER, '--arg', 'steps'], 'key=value'],
    [['restart', 'a'], '--wave'],
    [['jobs', '--server', 'nowhere'], 'Give a URL'],
    [['run', TICKER, '-n', '0'], '-n: must be a whole number from 1 to 1024'],
    [['run', TICKER, '--protocol', 'logging'], 'not available'],
    [['run', TICKER, '--arg', 'stesp=1'], 'Unknown argument "stesp"'],
    [['status', 'nobody'], 'No job has'],
    [['resume'], 'No job is suspended'],
  ] as const;
  for (const [args, reason] of mistakes) {
    expect(await wavemark.run([...args])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(reason),
    });
    expect(wavemark.processes()).toEqual([]);
  }
  expect(readdirSync(wavemark.dataDirectory).filter((name) => /jobs|tmp/.test(name))).toEqual([]);
});

test('looking at jobs makes no data directory', async ({ wavemark }) => {
  expect(await wavemark.run(['jobs'])).toMatchObject({ status: 0, stdout: '' });
  expect(await wavemark.run(['status', 'a'])).toMatchObject({ status: 2, stderr: expect.stringContaining('no jobs') });
  expect((await wavemark.run(['resume'])).status).toBe(2);
  expect(existsSync(wavemark.dataDirectory)).toBe(false);
});

test('every command has help with an example', async ({ wavemark }) => {
  expect((await wavemark.run(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  const { stdout } = await wavemark.run(['--help']);
  const commands = [...stdout.matchAll(/^ {2}(?!wavemark|help)([a-z]+) /gm)].map(([, name]) => name);
  expect(commands.length).toBeGreaterThanOrEqual(14);
  for (const name of commands) {
    const help = await wavemark.run([name, '--help']);
    expect(help).toMatchObject({ status: 0, stdout: expect.stringMatching(`Examples?:\n  wavemark ${name}`) });
  }
});
