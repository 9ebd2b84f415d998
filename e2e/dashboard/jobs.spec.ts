import { readFileSync } from 'node:fs';
import { TICKER } from '../support/ticker.ts';
import { button, expect, LOPSIDED, openTab, region, rows, startHeld, test } from './support.ts';

test('a job is submitted, pinned, suspended, resumed, cancelled and deleted', async ({ api, page, signIn }) => {
  await signIn('/');
  await expect(page.getByText('No jobs yet')).toBeVisible();
  await page.getByRole('link', { name: 'Submit a job' }).click();
  await page.getByLabel('Program').fill(TICKER);
  await page.getByLabel('Ranks').fill('2');
  await page.getByLabel('Arguments').fill('label=a = b\n\nstepMs=10');
  await page.getByLabel('Interval').fill('soon');
  await button(page, 'Start the job').click();
  await expect(page.getByLabel('Interval')).toHaveAccessibleDescription(/must be "off", "auto", or a duration/);
  await page.getByLabel('Interval').fill('1h');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'ticker' })).toBeVisible();
  expect(await api.untilJob('ticker', 'running')).toMatchObject({ size: 2, args: { label: 'a = b', stepMs: 10 } });

  await button(page, 'Wave now').click();
  await button(page, 'Pin wave 1').click();
  await expect(button(page, 'Pin wave 1')).toHaveAttribute('aria-pressed', 'true');
  await button(page, 'Suspend').click();
  await expect(region(page, 'Is it safe?')).toContainText('It can go on from wave 2');
  await button(page, 'Resume').click();
  await expect(page.getByRole('link', { name: 'Attempt 2: resumed from wave 2' })).toBeVisible();
  await button(page, 'Cancel').click();
  await button(page, 'Cancel the job').click();
  await button(page, 'Delete').click();
  await button(page, 'Delete the job').click();
  await expect(page.getByText('No jobs yet')).toBeVisible();
  expect(await api.all('/jobs')).toEqual([]);
});

test('a straggler is named in the list, the overview and the ranks', async ({ api, page, signIn }) => {
  await api.submit({ program: LOPSIDED, ranks: 4 });
  await signIn('/');
  await expect(rows(page, 'Jobs')).toContainText(['rank 2']);
  await page.getByRole('link', { name: 'lopsided' }).click();
  await expect(region(page, 'Holding things up')).toContainText('Rank 2');
  await page.keyboard.press('2');
  await expect(rows(page, 'Ranks').first()).toContainText('Rank 2Straggler');
  await expect(rows(page, 'Ranks').last()).toContainText('allreduce');
  await button(page, 'Rank').click();
  await expect(rows(page, 'Ranks')).toContainText(['Rank 3', 'Rank 2', 'Rank 1', 'Rank 0']);
});

test('logs are followed, filtered, searched and downloaded', async ({ wavemark, api, page, signIn }) => {
  const { job, letGo } = await startHeld(wavemark, api);
  await signIn(`/jobs/${job}/logs`);
  const lines = page.getByRole('log').locator('samp');
  await expect(lines).toHaveCount(3);
  await page.getByLabel('Rank').fill('1');
  await expect(lines).toHaveText(['rank 1 says hello']);
  letGo();
  await expect(lines).toHaveText(['rank 1 says hello', 'rank 1 was let go']);

  await page.getByRole('log').press('/');
  await page.keyboard.type('LET go');
  await expect(lines).toHaveText(['rank 1 was let go']);
  await expect(lines.locator('mark')).toHaveText('let go');
  const download = page.waitForEvent('download');
  await button(page, 'Download').click();
  expect(readFileSync(await (await download).path(), 'utf8')).toMatch(/^[^\n]*rank 1 was let go\n$/);
  await page.getByLabel('Attempt', { exact: true }).fill('2');
  await expect(page.getByText('Nothing matches')).toBeVisible();
});

test('a banner shows while the control plane is away, and its successor has the logs and output', async ({
  wavemark,
  plane,
  api,
  page,
  signIn,
}) => {
  const job = await api.submit({ program: TICKER, ranks: 1, args: { steps: 450, stepMs: 0 } });
  await api.untilJob(job, 'succeeded');
  await signIn(`/jobs/${job}/output`);
  const lines = page.getByRole('log').locator('samp');
  await expect(lines.last()).toContainText('"step":449');

  plane.server.kill('SIGKILL');
  await plane.server.done;
  const banner = page.getByRole('alert').filter({ hasText: 'It reconnects by itself' });
  await expect(banner).toBeVisible();
  await expect(lines.last()).toContainText('"step":449');
  await wavemark.serve(['--port', new URL(api.url).port]);
  await expect(banner).toBeHidden();

  await button(page, 'Older').click();
  await expect(lines.last()).toContainText('"step":249');
  await button(page, 'Oldest').click();
  await expect(lines.first()).toContainText('"step":0');
  await button(page, 'Newer').click();
  await expect(lines.first()).toContainText('"step":200');
  await openTab(page, 'Logs');
  await expect(lines).toHaveText(['rank 0 begins']);
});
