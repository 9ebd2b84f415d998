import { example, gated, killRanks, answerOf, runCleanly } from '../faults.ts';
import { button, expect, openTab, region, rows, startHeld, startWithLoggedWave, test } from './support.ts';

test('an open wave shows whom it waits for, and fills in until it commits', async ({ wavemark, api, page, signIn }) => {
  const { job, letGo } = await startHeld(wavemark, api);
  await signIn(`/jobs/${job}`);
  await button(page, 'Wave now').click();
  await expect(region(page, 'Holding things up')).toContainText('Rank 1');
  await page.getByRole('link', { name: 'See wave 1' }).click();

  await expect(region(page, 'Wave 1')).toContainText('Running');
  await expect(page.getByText('Waiting for rank 1.')).toBeVisible();
  await expect(rows(page, 'Stages')).toContainText([/^1Saving/, 'Logging', 'Logging']);
  letGo();
  await expect(region(page, 'Wave 1')).toContainText('Committed');
  await expect(rows(page, 'Stages')).toContainText(['Done', 'Done', 'Done']);

  await page.getByRole('img', { name: /^Markers: \d+ arrived, 0 awaited/ }).focus();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowRight');
  await expect(region(page, 'Markers')).toContainText('Rank 0 has the marker of rank 1.');
});

test('a message log is filtered by source, destination and tag', async ({ wavemark, api, page, signIn }) => {
  const job = await startWithLoggedWave(wavemark, api);
  await signIn(`/jobs/${job}/waves/1`);
  const messages = rows(page, 'Messages');
  await expect(messages).toContainText(['hello', '1.5', '42']);

  await page.getByLabel('Destination').fill('0');
  await expect(messages).toHaveCount(2);
  await page.getByLabel('Tag', { exact: true }).fill('parcel');
  await expect(messages).toHaveText([/parcel.*Float64Array/]);
  await page.reload();
  await expect(messages).toHaveText([/parcel/]);
  await page.getByLabel('Source').fill('2');
  await expect(page.getByText('No message matches')).toBeVisible();
});

test('a killed rank shows as a failure and a recovery', async ({ wavemark, api, page, signIn }) => {
  const gate = gated(wavemark, example('bank.ts'), 5);
  const job = await api.submit({ program: gate.path, ranks: 3, every: '1h', args: { transfers: 100 } });
  await api.untilJob(job, 'running');
  await signIn(`/jobs/${job}`);
  await expect(region(page, 'Is it safe?')).toContainText('Nothing saved');
  await api.takeWave(job);
  await expect(region(page, 'Is it safe?')).toContainText('SafeIt can go on from wave 1');
  await expect(region(page, 'A crash now would cost')).toContainText('since wave 1');

  await killRanks(api, job, [1]);
  const timeline = region(page, 'Timeline');
  await expect(timeline.getByRole('link', { name: /^Attempt 1 failed: .*rank 1.*SIGKILL/i })).toBeVisible();
  await expect(timeline.getByRole('link', { name: 'Attempt 2: recovered from wave 1' })).toBeVisible();
  gate.open();
  await expect(region(page, 'Result')).toContainText('{"total":30000,"expected":30000,"transfers":300}');
  await openTab(page, 'Waves');
  await expect(rows(page, 'Attempts')).toContainText([/Succeeded.*Recovered from wave 1/, /Failed.*SIGKILL/]);
});

test('a restart from an older wave, in two clicks or by REST, gives the right answer', async ({
  wavemark,
  api,
  page,
  signIn,
}) => {
  const request = { program: example('heat.ts'), ranks: 2, args: { size: 32, steps: 3000, reportEvery: 100 } };
  const clean = await runCleanly(api, request);
  const gate = gated(wavemark, request.program, 20);
  const job = await api.submit({ ...request, seed: 1, every: 'off', program: gate.path });
  await api.untilJob(job, 'running');
  await api.takeWave(job);
  await api.takeWave(job);
  gate.open();
  expect(await answerOf(api, job)).toEqual(clean);

  await signIn(`/jobs/${job}`);
  const { effect } = await api.ok('GET', `/jobs/${job}/waves/1/restart-plan`);
  expect(effect.droppedOutput).toBeGreaterThan(1);
  const dialog = page.getByRole('dialog');
  await button(page, 'Restart from wave 1').press('Enter');
  await expect(button(dialog, 'Go back')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  await expect(button(page, 'Restart from wave 1')).toBeFocused();

  await button(page, 'Restart from wave 1').click();
  await expect(dialog).toContainText(`Redone${effect.redoSteps.toLocaleString('en')} steps`);
  await expect(dialog).toContainText(`drops ${effect.droppedOutput} later values`);
  await button(dialog, 'Restart from wave 1').click();
  await expect(page.getByRole('link', { name: 'Attempt 2: restarted from wave 1' })).toBeVisible();
  expect(await answerOf(api, job)).toEqual(clean);

  await api.ok('POST', `/jobs/${job}/restart`, { wave: 2 });
  await expect(page.getByRole('link', { name: 'Attempt 3: restarted from wave 2' })).toBeVisible();
  expect(await answerOf(api, job)).toEqual(clean);
  await expect(page.getByRole('list', { name: 'Branches' }).getByRole('listitem')).toHaveCount(3);
  await expect(region(page, 'Result')).toContainText(JSON.stringify(clean.result));
});
