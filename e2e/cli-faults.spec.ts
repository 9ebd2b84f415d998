import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, mkdirSync, openSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Sql } from '../libs/database/sql.ts';
import { CLI } from './support/command.ts';
import { expect, test } from './support/index.ts';
import { TICKER, ticks } from './support/ticker.ts';

test('a log that cannot be written does not end the control plane', async ({ wavemark }) => {
  mkdirSync(wavemark.dataDirectory);
  symlinkSync('/dev/full', join(wavemark.dataDirectory, 'control-plane.log'));
  // Each failed attempt is logged.
  const program = wavemark.write('fails.mjs', `export default { step() { throw new Error('out of cheese'); } };`);
  expect((await wavemark.run(['run', program, '-n', '1'])).stderr).toMatch(/out of cheese.*Gave up/s);
});

test('a wave whose record cannot be read fails its job and no other', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const [job, bystander] = await Promise.all([1, 2].map(() => api.submit({ program: TICKER, ranks: 1, every: 'off' })));
  await api.takeWave(job);
  await api.takeWave(job);
  const { connection } = new Sql(join(wavemark.dataDirectory, 'wavemark.db'));
  connection.exec(`UPDATE snapshots SET image = '{' WHERE wave = 2`).close();

  process.kill((await api.ranks(job))[0].pid!, 'SIGKILL');
  expect((await api.untilJob(job, 'failed')).error).toMatch(/Wave 2 could not be read.*restart from another/s);
  expect(await wavemark.run(['resume', job])).toMatchObject({ status: 1, stderr: expect.stringContaining('Wave 2') });

  wavemark.write('stop');
  const restart = await wavemark.run(['restart', job, '--wave', '1', '--json']);
  expect(await api.output(job)).toEqual(ticks(0, restart.result));
  expect(await api.untilJob(bystander, 'succeeded')).toMatchObject({ attempt: 1 });
});

test('a token from a file with a BOM and CRLF works, and one that cannot is explained', async ({ wavemark }) => {
  const run = await wavemark.run(['run', TICKER, '-n', '1', '--arg', 'steps=1'], { WAVEMARK_TOKEN: '\ufeffsecret\r' });
  expect(run.status).toBe(0);
  expect(await wavemark.run(['jobs'], { WAVEMARK_TOKEN: 'secret€' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('WAVEMARK_TOKEN may hold only'),
  });
  const viewerToken = readFileSync(join(wavemark.dataDirectory, 'viewer-token'), 'utf8');
  expect((await wavemark.run(['jobs'], { WAVEMARK_TOKEN: viewerToken })).stderr).toContain('cannot start');
});

test('a restart prints what it inherits from another branch, unless that was printed', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const program = wavemark.write('gone.ts', `export { default } from ${JSON.stringify(TICKER)};`);
  const job = await api.submit({ program, ranks: 1, every: 'off' });
  rmSync(program);
  for (let taken = 0; taken < 2; taken++) {
    await api.untilJob(job, ({ step, head }) => step! > (head?.step ?? 0));
    await api.takeWave(job);
  }
  await api.ok('POST', `/jobs/${job}/cancel`);
  const [early, late] = (await api.waves(job)).map(({ step }) => step!);
  wavemark.write('stop');
  const restart = async (wave: string) => (await wavemark.run(['restart', job, '--wave', wave, '--json'])).output;
  expect(await restart('1')).toEqual(ticks(0, early + 1));
  expect(await restart('2')).toEqual(ticks(early, late + 1));
  expect(await restart('2')).toEqual(ticks(late, late + 1));
});

test("the data directory's token goes to its own control plane and to no other server", async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const requests = [];
  const other = createServer((request, response) => response.end(String(requests.push(request.headers))));
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const refused = await wavemark.run(['jobs', '--server', `http://127.0.0.1:${other.address().port}`]);
  other.close();
  expect([refused.status, refused.stderr, requests]).toEqual([2, expect.stringContaining('WAVEMARK_TOKEN'), []]);
  expect((await wavemark.run(['jobs', '--server', api.url])).status).toBe(0);
});

test('a link that is written where others can read it signs in only a viewer', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const roles = [];
  for (const mode of [0o644, 0o600]) {
    const log = wavemark.write(`${mode}.log`);
    chmodSync(log, mode);
    const fd = openSync(log, 'a');
    const command = [CLI, 'run', wavemark.write('empty.mjs', 'export default {};'), '-n', '1'];
    execFileSync(process.execPath, command, { cwd: wavemark.path, stdio: ['ignore', 'ignore', fd], env: {} });
    closeSync(fd);
    const [, ticket] = /#ticket=(\S+)/.exec(readFileSync(log, 'utf8'));
    roles.push((await api.ok('POST', '/sign-in', { ticket })).role);
  }
  expect(roles).toEqual(['viewer', 'operator']);
});
