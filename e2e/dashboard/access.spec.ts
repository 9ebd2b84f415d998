import { button, expect, openTab, region, rows, startWithLoggedWave, test } from './support.ts';

const MARKUP = '<img src=x onerror=alert(1)><b id=injected>';

test('a link signs a browser in once, and leaves nothing in its address bar', async ({ api, page }) => {
  const link = await api.link('operator', '/submit');
  const response = await page.goto(link);
  expect(response.headers()['content-security-policy']).toContain("default-src 'none'");
  await expect(page.getByRole('heading', { name: 'Submit a job' })).toBeVisible();
  expect(page.url()).toBe(`${api.url}/submit`);
  await button(page, 'Use the dark theme').click();
  await page.reload();
  await expect(button(page, 'Use the light theme')).toBeVisible();
  await button(page, 'Account').click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();

  await page.goto(link);
  await expect(page.getByRole('alert')).toContainText(/link|ticket/);
  await page.getByLabel('Token').fill('wrong');
  await button(page, 'Sign in').click();
  await expect(page.getByRole('alert')).toContainText('token');
  await page.getByLabel('Token').fill(` ${api.token} `);
  await button(page, 'Sign in').click();
  await expect(page.getByRole('heading', { name: 'Submit a job' })).toBeVisible();
  expect(page.url()).toBe(`${api.url}/submit`);
});

test('a viewer cannot act, and sees no message contents', async ({ wavemark, api, page, signIn }) => {
  const job = await startWithLoggedWave(wavemark, api);
  await signIn(`/jobs/${job}`, 'viewer');
  await expect(page.getByText('View only')).toBeVisible();
  const points = region(page, 'Restore points');
  await expect(points).toContainText('Wave 1');
  await expect(page.getByRole('main').getByRole('button')).toHaveCount(0);
  await points.getByRole('link', { name: 'Wave 1' }).click();
  await expect(rows(page, 'Messages')).toContainText(Array(3).fill('Hidden from viewers'));

  await page.goto(`${api.url}/jobs/${job}?restart=1`);
  await expect(page.getByRole('dialog')).toContainText('Redone');
  await expect(page.getByRole('button', { name: /Restart/ })).toHaveCount(0);
  const token = await page.evaluate(() => localStorage.getItem('wavemark.token'));
  const refused = await api.call('POST', `/jobs/${job}/cancel`, undefined, { authorization: `Bearer ${token}` });
  expect(refused.status).toBe(403);
  expect(await api.job(job)).toMatchObject({ status: 'running', attempt: 1 });
});

test('markup in names, gauges, logs, output and messages stays text', async ({ wavemark, api, page, signIn }) => {
  await startWithLoggedWave(wavemark, api, { name: MARKUP, args: { text: MARKUP } });
  const expectText = async (place) => {
    await expect(place).toContainText(MARKUP);
    await expect(page.locator('#injected, main img')).toHaveCount(0);
  };
  await signIn('/');
  await expectText(rows(page, 'Jobs'));
  await page.getByRole('link', { name: MARKUP }).click();
  await expectText(page.getByRole('heading', { level: 1 }));
  await expect(page).toHaveTitle(`${MARKUP} · Wavemark`);
  await expectText(region(page, 'Pace and gauges'));
  await region(page, 'Restore points').getByRole('link', { name: 'Wave 1' }).click();
  await expectText(region(page, 'Message log'));
  for (const [tab, name] of [
    ['Logs', 'Logs'],
    ['Output', 'Output'],
    ['Details', 'Settings'],
  ]) {
    await openTab(page, tab);
    await expectText(region(page, name));
  }
});
