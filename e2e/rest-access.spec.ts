import { statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Api } from './support/api.ts';
import { expect, test, until } from './support/index.ts';
import { operationsOf } from './support/openapi.ts';
import { TICKER } from './support/ticker.ts';

/** Every call in the OpenAPI document that needs a token, and some that do not exist. */
async function guardedRoutes(api: Api): Promise<string[]> {
  const declared = operationsOf(await api.openApi()).filter(({ operation }) => operation.security === undefined);
  return [
    ...declared.map(({ method, path }) => `${method} ${path.replaceAll(/{\w+}/g, '1')}`),
    ...['HEAD', 'OPTIONS', 'PUT'].map((method) => `${method} /api/v1/jobs`),
    'GET /api/v1/unknown',
    'GET /%61pi/v1/jobs',
    'POST /unknown',
  ];
}

/** `fetch` does not let its caller choose the Host header. */
function statusOf(url: string, route: string, headers: Record<string, string>): Promise<number> {
  const [method, path] = route.split(' ');
  return new Promise((resolve, reject) => {
    request(url + path, { method, headers }, (response) => resolve(response.resume().statusCode!))
      .on('error', reject)
      .end();
  });
}

test('every route needs the token, its own Host and its own Origin', async ({ wavemark }) => {
  const { api } = await wavemark.serve(['--no-local-agent', '--allow-host', 'wavemark.test']);
  const authorization = `Bearer ${api.token}`;
  const routes = await guardedRoutes(api);
  // There are more refusals here than a stranger's allowance holds.
  const refusal = (route: string, headers: Record<string, string>) =>
    until('an allowance', () => statusOf(api.url, route, headers).then((status) => status !== 429 && status));
  for (const route of routes) {
    expect(await refusal(route, {}), route).toBe(401);
    expect(await refusal(route, { authorization: `${authorization}x` }), route).toBe(401);
  }
  for (const route of [...routes, 'GET /healthz', 'GET /', 'POST /api/v1/sign-in']) {
    expect(await refusal(route, { authorization, host: 'other.test' }), route).toBe(403);
    expect(await refusal(route, { authorization, origin: 'http://other.test' }), route).toBe(403);
  }
  expect(await statusOf(api.url, 'GET /healthz', {})).toBe(200);
  for (const headers of [{ origin: api.url }, { host: 'localhost:1' }, { host: 'wavemark.test' }]) {
    expect(await statusOf(api.url, 'GET /api/v1/jobs', { authorization, ...headers })).toBe(200);
  }
  expect(statSync(wavemark.dataDirectory).mode & 0o777).toBe(0o700);
  for (const file of ['token', 'viewer-token']) {
    expect(statSync(join(wavemark.dataDirectory, file)).mode & 0o777).toBe(0o600);
  }
});

test('a viewer only reads, and sees no message, no --env value and no error that may quote them', async ({
  wavemark,
}) => {
  const program = wavemark.write(
    'secret.mjs',
    `import { existsSync } from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    export default {
      async step({ comm, step }) {
        await sleep(5);
        if (existsSync('stop')) throw new Error(process.env.SECRET);
        if (comm.rank === 0 || step > 0) return;
        console.log('held');
        while (!existsSync('send')) await sleep(5);
        await comm.send(0, process.env.SECRET, 'unread');
      },
    };`,
  );
  const { api } = await wavemark.serve();
  const viewer = await api.asViewer();
  const job = await api.submit({ program, ranks: 2, every: 'off', env: { SECRET: 'hunter2' } });
  await api.untilJob(job, ({ lastLogLine }) => lastLogLine);
  // A message is logged if it is sent after its receiver has saved, and before its sender has.
  await api.ok('POST', `/jobs/${job}/waves`);
  await until(
    'rank 0 to save',
    async () => (await api.ok('GET', `/jobs/${job}/waves/1`)).ranks[0]?.stage === 'logging',
  );
  wavemark.write('send');
  await api.untilJob(job, ({ lastWave }) => lastWave);
  const messages = `/jobs/${job}/waves/1/messages`;
  wavemark.write('stop');
  await api.untilJob(job, 'failed');

  for (const path of [messages, '/jobs', `/jobs/${job}`, `/jobs/${job}/attempts`]) {
    expect((await api.call('GET', path)).text, path).toContain('hunter2');
    expect(JSON.stringify(await viewer.ok('GET', path)), path).not.toContain('hunter2');
  }
  expect(await viewer.all(`${messages}?source=1&tag=unread`)).toMatchObject([{ destination: 0, preview: null }]);
  expect(await viewer.ok('GET', '/me')).toMatchObject({ role: 'viewer' });
  const changes = (await guardedRoutes(api)).filter((route) => !/^(GET|HEAD)/.test(route));
  for (const route of [...changes, 'GET /api/v1/viewer-token']) {
    expect(await statusOf(api.url, route, { authorization: `Bearer ${viewer.token}` }), route).toBe(403);
  }

  expect((await wavemark.run(['viewer-token'])).stdout).toBe(`${viewer.token}\n`);
  const env = { WAVEMARK_TOKEN: viewer.token };
  expect(await wavemark.run(['status', job], env)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('failed'),
  });
  expect(await wavemark.run(['delete', job], env)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('only reads'),
  });
});

test('a printed link signs in once, for a token that outlives the control plane', async ({ wavemark }) => {
  const { api, server } = await wavemark.serve(['--no-local-agent']);
  const signIn = (link: string) =>
    new Api(api.url, '').call('POST', '/sign-in', { ticket: link.trim().split('#ticket=')[1] });
  const { dashboard } = server.json[0];
  const { body: grant } = await signIn(dashboard);
  expect(grant.role).toBe('operator');
  expect((await signIn(dashboard)).status).toBe(401);
  expect((await signIn((await wavemark.run(['dashboard', '--viewer'])).stdout)).body.role).toBe('viewer');
  server.kill('SIGTERM');
  await server.done;

  expect(server.stdout + server.stderr + grant.token).not.toContain(api.token);
  expect(server.stderr).not.toContain(grant.token);
  const logged = server.stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(logged).toContainEqual(expect.objectContaining({ level: 'info', route: '/api/v1/sign-in', status: 401 }));
  expect(await wavemark.run(['dashboard'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('wavemark serve'),
  });
  const next = await wavemark.serve(['--no-local-agent']);
  expect(await new Api(next.api.url, grant.token).ok('GET', '/me')).toMatchObject({ role: 'operator' });
});

test('a stranger who is over the rate limit locks nobody else out', async ({ wavemark }) => {
  const { api } = await wavemark.serve(['--no-local-agent']);
  const viewer = await api.asViewer();
  const limited = await until('the limit', async () => {
    const answers = await Promise.all(Array.from({ length: 50 }, () => new Api(api.url, 'wrong').call('GET', '/me')));
    return answers.find(({ status }) => status === 429);
  });
  expect(limited.headers.get('retry-after')).toBe('1');
  const ticket = (await api.link('operator')).split('#ticket=')[1];
  const answers = [
    api.call('GET', '/me'),
    viewer.call('GET', '/me'),
    api.call('POST', '/sign-in', { ticket }),
    fetch(api.url),
  ];
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([200, 200, 200, 200]);
});

test('pages need no token, have a strict policy, and lead to no other file', async ({ wavemark }) => {
  const { api } = await wavemark.serve(['--no-local-agent']);
  const home = await fetch(api.url);
  const html = await home.text();
  expect(home.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(await (await fetch(`${api.url}/jobs/a.js/waves/3?rank=1`)).text()).toBe(html);
  const script = await fetch(api.url + /\/assets\/[^"]+\.js/.exec(html)![0]);
  expect(script.headers.get('content-type')).toContain('text/javascript');
  for (const path of ['/assets/missing.js', '/assets/..%2f..%2fbin%2fcli.js', '/api/docs/..%2fbin%2fcli.js']) {
    expect(await statusOf(api.url, `GET ${path}`, {}), path).toBe(404);
  }
});

test('a bad request gets problem details, and makes no job', async ({ wavemark }) => {
  const { api } = await wavemark.serve(['--no-local-agent']);
  const submit = (fields: object) => api.call('POST', '/jobs', { program: TICKER, ranks: 1, ...fields });
  const refusals = [
    [await submit({ ranks: 1025 }), 400, 'ranks: must be a whole number from 1 to 1024'],
    [await submit({ every: '30' }), 400, 'such as 200ms'],
    [await submit({ protocol: 'logging' }), 400, 'not available'],
    [await submit({ name: 'a'.repeat(101) }), 400, '1 to 100'],
    [await submit({ name: 'a\x1b[2J' }), 400, 'printable'],
    [await submit({ rank: 2 }), 400, '"rank"'],
    [await submit({ program: 'missing.ts' }), 400, 'does not exist'],
    [await submit({ args: { steps: 'many' } }), 400, 'must be a finite number'],
    [await submit({ args: { label: 'x'.repeat(2 ** 20) } }), 413, 'too large'],
    [await api.call('POST', '/jobs'), 400, 'expected object'],
    [await api.call('GET', '/jobs?limit=10001'), 400, 'from 1 to 10000'],
    [await api.call('GET', '/jobs?cursor=x'), 400, 'earlier page'],
    [await api.call('GET', '/jobs/%ff'), 400, 'url'],
    [await api.call('GET', '/jobs/nobody'), 404, 'No job has the id or name "nobody"'],
    [await api.call('GET', '/nothing'), 404, '/nothing'],
  ] as const;
  for (const [answer, status, detail] of refusals) {
    expect(answer.headers.get('content-type'), detail).toContain('application/problem+json');
    expect(answer.body).toMatchObject({ status, title: expect.any(String), detail: expect.stringContaining(detail) });
    expect(answer.status).toBe(status);
  }
  expect(await api.all('/jobs')).toEqual([]);
});

test('ranks get their --env values and never the token, and no call returns the values', async ({ wavemark }) => {
  const program = wavemark.write(
    'env.mjs',
    'export default { finish: () => [process.env.SECRET.length, "WAVEMARK_TOKEN" in process.env] };',
  );
  const server = wavemark.start(['serve', '--json'], { WAVEMARK_TOKEN: 'chosen' });
  await server.printed('stdout', /\n/);
  const remote = ['--server', server.json[0].url, '--json'];
  const env = { WAVEMARK_TOKEN: 'chosen' };
  const run = await wavemark.run(['run', program, '-n', '1', '--env', 'SECRET=hunter=2', ...remote], env);
  expect(run.result).toEqual([8, false]);
  const jobs = await wavemark.run(['jobs', ...remote], env);
  expect(jobs.json[0].envNames).toEqual(['SECRET']);
  expect(jobs.stdout).not.toContain('hunter');
  expect(await wavemark.run(['jobs'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('token is missing'),
  });
});
