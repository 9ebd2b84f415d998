import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test, until } from './support/index.ts';
import { operationsOf } from './support/openapi.ts';
import { TICKER } from './support/ticker.ts';

test('the document has every route that the server has', async ({ wavemark }) => {
  const { api, server } = await wavemark.serve(['--no-local-agent', '--log-level', 'debug']);
  await server.printed('stderr', /"listening"/);
  const served = [...server.stderr.matchAll(/"message":"route","method":"(?!HEAD)(\w+)","route":"([^"*]+)"/g)];
  const declared = operationsOf(await api.openApi());
  expect(served.length).toBeGreaterThan(30);
  expect(declared.map(({ method, path }) => `${method} ${path}`).toSorted()).toEqual(
    served.map(([, method, route]) => `${method} ${route.replaceAll(/:(\w+)/g, '{$1}')}`).toSorted(),
  );
  expect(declared.filter(({ operation }) => !operation.summary)).toEqual([]);
  expect(new Set(declared.map(({ operation }) => operation.operationId)).size).toBe(declared.length);
});

test('every call gives what the document says', async ({ wavemark }) => {
  const { api } = await wavemark.serve();
  const document = await api.openApi();
  const declared = operationsOf(document);
  const uncalled = new Set(declared);
  const ajv = new Ajv2020({ strict: false });
  const satisfy = (schema: object, value: unknown, what: string) => {
    const valid = ajv.validate({ ...schema, components: document.components }, value);
    expect(valid ? [] : ajv.errors, what).toEqual([]);
  };
  const values: Record<string, string | number> = { session: 'none', wave: 1 };
  const call = async (name: string, body?: object) => {
    const found = declared.find(({ method, path }) => `${method} ${path.replace('/api/v1', '')}` === name)!;
    const { responses, requestBody } = found.operation;
    if (body) satisfy(requestBody.content['application/json'].schema, body, name);
    const response = await fetch(api.url + found.path.replaceAll(/{(\w+)}/g, (_, key) => String(values[key])), {
      method: found.method,
      headers: { authorization: `Bearer ${api.token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (response.ok) uncalled.delete(found);
    const { content } = responses[response.ok ? response.status : 'default'];
    if (!content) return expect(await response.text()).toBe('');
    const [[type, { schema }]] = Object.entries<any>(content);
    expect(response.headers.get('content-type'), name).toContain(type);
    if (!type.endsWith('json')) return response.body!.cancel();
    const answer: any = await response.json();
    satisfy(schema, answer, name);
    return answer;
  };
  const readAll = async () => {
    for (const { method, path } of declared) if (method === 'GET') await call(`GET ${path.replace('/api/v1', '')}`);
  };

  const job = (values.job = (await call('POST /jobs', { program: TICKER, ranks: 2, every: 'off' })).id);
  await api.untilJob(job, ({ stepsPerSecond }) => stepsPerSecond);
  await call('POST /jobs/{job}/waves');
  await api.untilJob(job, ({ lastWave }) => lastWave);
  await until('a sample', async () => (await call('GET /jobs/{job}/samples')).items.length);
  await call('PATCH /jobs/{job}/waves/{wave}', { pinned: true });
  await readAll();
  await call('POST /jobs/{job}/suspend', { now: true });
  await api.untilJob(job, 'suspended');
  await call('POST /jobs/{job}/resume');
  await call('POST /jobs/{job}/cancel');
  wavemark.write('stop');
  await call('POST /jobs/{job}/restart', { wave: 1 });
  await api.untilJob(job, 'succeeded');
  await readAll();
  await call('PATCH /jobs/{job}', { printedOutput: 1 });
  await call('DELETE /jobs/{job}');
  await call('POST /sign-in', { ticket: (await call('POST /tickets', { role: 'viewer' })).ticket });
  await call('POST /sessions');
  await call('DELETE /sessions/{session}');
  expect([...uncalled].map(({ operation }) => operation.operationId)).toEqual([]);
});

test('the API page shows the document and makes a call, with no outside request', async ({ wavemark, page }) => {
  const { api } = await wavemark.serve(['--no-local-agent']);
  const troubles: string[] = [];
  page.on(
    'request',
    (request) => /^(data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || troubles.push(request.url()),
  );
  page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
  await page.goto(`${api.url}/api/docs`);
  await expect(page.getByRole('link', { name: 'Sign in to the dashboard' })).toBeVisible();

  await page.goto(await api.link('viewer'));
  await page.waitForFunction(() => localStorage.getItem('wavemark.token'));
  await page.goto(`${api.url}/api/docs`);
  await page.getByText("Get the role of the caller's token").click();
  await page.getByRole('button', { name: 'Try it out' }).click();
  await page.getByRole('button', { name: 'Execute' }).click();
  await expect(page.locator('.live-responses-table')).toContainText('"role": "viewer"');
  expect(troubles).toEqual([]);
});
