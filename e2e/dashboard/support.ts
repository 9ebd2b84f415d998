import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test as base, expect, until } from '../support/index.ts';

export { expect };

export const COURIER = fileURLToPath(new URL('courier.ts', import.meta.url));
export const LOPSIDED = fileURLToPath(new URL('lopsided.ts', import.meta.url));

/** Every test fails if the page throws, breaks its content security policy, or calls any other origin. */
export const test = base.extend({
  plane: async ({ wavemark }, use) => use(await wavemark.serve()),
  api: ({ plane }, use) => use(plane.api),
  page: async ({ page, api }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => new URL(request.url()).origin === api.url || faults.push(request.url()));
    await page.exposeFunction('noteViolation', (violation) => faults.push(violation));
    await page.addInitScript(() =>
      addEventListener('securitypolicyviolation', (event) =>
        noteViolation(`${event.violatedDirective} at ${event.sourceFile}:${event.lineNumber}`),
      ),
    );
    await use(page);
    await page.close();
    expect(faults).toEqual([]);
  },
  signIn: ({ page, api }, use) =>
    use(async (path, role = 'operator') => {
      await page.goto(await api.link(role, path));
      await expect(page.getByRole('banner')).toContainText('Live');
    }),
});

export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const rows = (page, name) => page.getByRole('table', { name, exact: true }).locator('tbody tr');
export const openTab = (page, name) =>
  page.getByRole('navigation', { name: 'Job' }).getByRole('link', { name }).click();

/** Starts the courier with its rank 1 held inside a step. */
export async function startHeld(wavemark, api, request = {}) {
  const hold = wavemark.write('hold');
  const job = await api.submit({ program: COURIER, ranks: 3, every: 'off', ...request });
  await api.untilJob(job, 'running');
  await until('rank 1 to be held', () => existsSync(join(wavemark.path, 'held')));
  return { job, letGo: () => rmSync(hold) };
}

/** Leaves the courier running, with three messages in the log of its wave 1. */
export async function startWithLoggedWave(wavemark, api, request) {
  const { job, letGo } = await startHeld(wavemark, api, request);
  await api.ok('POST', `/jobs/${job}/waves`);
  await until('the other ranks to save', async () => {
    const { ranks } = await api.ok('GET', `/jobs/${job}/waves/1`);
    return ranks.filter(({ stage }) => stage === 'logging').length === 2;
  });
  letGo();
  await api.untilJob(job, ({ lastWave }) => lastWave === 1);
  return job;
}
