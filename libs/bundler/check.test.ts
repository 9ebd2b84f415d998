import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setInterval } from 'node:timers/promises';
import { afterEach, expect, it, vi } from 'vitest';
import { Codec } from '#libs/codec';
import { IMPORT_LIMIT_MS } from './check.ts';
import { ProgramError, checkProgram } from './index.ts';
import { storeProject } from './project.fixture.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

const request = ({ bundlePath, cwd }) => ({ bundlePath, cwd, env: {}, args: {}, argText: {} });
const check = async (text, options) =>
  checkProgram({ ...request(await storeProject({ 'main.ts': text })), ...options });
const argsOf = ({ args }) => new Codec().fromJson(args);

const LOOP_FOREVER = `import { writeFileSync } from 'node:fs'; writeFileSync('looping', ''); for (;;);`;

async function until(condition) {
  for await (const _ of setInterval(10)) if (condition()) return;
}

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

it('merges the arguments into the defaults', async () => {
  const checked = await check('export default { args: { a: 1, b: 2n, c: new Set([NaN]), d: "x" } };', {
    args: { a: 5 },
    argText: { b: '7' },
  });
  expect(argsOf(checked)).toEqual({ a: 5, b: 7n, c: new Set([NaN]), d: 'x' });
  expect(checked.overrides).toEqual({ a: 5, b: '7' });
});

it("loads the program in the job's directory and environment, without the token", async () => {
  vi.stubEnv('WAVEMARK_TOKEN', 'inherited');
  vi.stubEnv('NODE_EXTRA_CA_CERTS', '/dev/null');
  const args = `{ cwd: process.cwd(), env: { ...process.env }, random: Math.random() }`;
  const stored = await storeProject({ 'main.ts': `export default { args: ${args} };` });
  const seen = argsOf(await checkProgram({ ...request(stored), env: { MODE: 'fast', WAVEMARK_TOKEN: 'given' } }));
  expect(seen).toMatchObject({ cwd: stored.cwd, env: { MODE: 'fast' }, random: expect.any(Number) });
  expect(seen.env).not.toHaveProperty('WAVEMARK_TOKEN');
  expect(seen.env).not.toHaveProperty('NODE_EXTRA_CA_CERTS');
  const online = await check(`export default { args: ${args}, setup: () => typeof fetch };`);
  expect(argsOf(online).env.NODE_EXTRA_CA_CERTS).toBe('/dev/null');
});

it.each([
  [`const a: number = 1;\nthrow new TypeError('no ' + a);`, /^TypeError: no 1\n {2}at main.ts:2:7$/],
  [`setTimeout(() => {\n  throw new Error('late');\n});\nawait new Promise(() => {});`, /^late\n {2}at main.ts:2:9$/],
  ['process.exit(0);', /process\.exit\(0\)/],
  [`process.kill(process.pid, 'SIGKILL'); for (;;);`, /ended with SIGKILL/],
  ['await new Promise(() => {});', /never finishes loading/],
  ['export const step = 1;', /no default export/],
  ['export default { args: { kernel() {} } };', /args cannot be stored.*kernel/],
])('explains %s', async (text, message) => {
  const error = await check(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ProgramError);
  expect(error.message).toMatch(message);
});

it('explains a missing working directory', async () => {
  await expect(check('export default {};', { cwd: '/nowhere' })).rejects.toThrow('/nowhere does not exist');
});

it('leaves no process, whatever the program started', async () => {
  const { pids } = argsOf(
    await check(`
      import { spawn } from 'node:child_process';
      setInterval(() => console.log('x'.repeat(1e6)), 1);
      export default { args: { pids: [process.pid, spawn('sleep', ['100']).pid] } };`),
  );
  expect(isRunning(pids[0])).toBe(false);
  await until(() => !isRunning(pids[1]));
});

it('gives up on a program that never finishes loading', async () => {
  const stored = await storeProject({ 'main.ts': LOOP_FOREVER });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const checking = checkProgram(request(stored));
  await until(() => existsSync(join(stored.cwd, 'looping')));
  vi.advanceTimersByTime(IMPORT_LIMIT_MS);
  await expect(checking).rejects.toThrow('still loading after 20 s');
});

it('ends a looping child whose parent has gone', async () => {
  const stored = await storeProject({ 'main.ts': LOOP_FOREVER });
  const child = fork(createRequire(import.meta.url).resolve('#bin/check'), {
    cwd: stored.cwd,
    execArgv: [],
    detached: true,
  });
  child.send(request(stored));
  await until(() => existsSync(join(stored.cwd, 'looping')));
  child.disconnect();
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
});
