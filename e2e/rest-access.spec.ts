import { statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from './support/index.ts';
import { TICKER } from './support/ticker.ts';

const ROUTES = [
  ...['', '/ranks', '/waves', '/waves/1', '/waves/1/messages', '/output', '/result', '/logs', '/attempts'].map(
    (path) => `GET /api/v1/jobs/a${path}`,
  ),
  ...['/waves', '/restart', '/suspend', '/resume', '/cancel'].map((path) => `POST /api/v1/jobs/a${path}`),
  ...['GET', 'HEAD', 'POST', 'OPTIONS', 'PUT'].map((method) => `${method} /api/v1/jobs`),
  'DELETE /api/v1/jobs/a',
  'PATCH /api/v1/jobs/a',
  'PATCH /api/v1/jobs/a/waves/1',
  'POST /api/v1/sessions',
  'DELETE /api/v1/sessions/a',
  'GET /api/v1/nodes',
  'GET /api/v1/events',
  'GET /metrics',
  'GET /unknown',
];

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
  for (const route of ROUTES) {
    expect(await statusOf(api.url, route, {}), route).toBe(401);
    expect(await statusOf(api.url, route, { authorization: `${authorization}x` }), route).toBe(401);
  }
  for (const route of [...ROUTES, 'GET /healthz']) {
    expect(await statusOf(api.url, route, { authorization, host: 'other.test' }), route).toBe(403);
    expect(await statusOf(api.url, route, { authorization, origin: 'http://other.test' }), route).toBe(403);
  }
  expect(await statusOf(api.url, 'GET /healthz', {})).toBe(200);
  for (const headers of [{ origin: api.url }, { host: 'localhost:1' }, { host: 'wavemark.test' }]) {
    expect(await statusOf(api.url, 'GET /api/v1/jobs', { authorization, ...headers })).toBe(200);
  }
  expect(statSync(wavemark.dataDirectory).mode & 0o777).toBe(0o700);
  expect(statSync(join(wavemark.dataDirectory, 'token')).mode & 0o777).toBe(0o600);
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
