import { AxeBuilder } from '@axe-core/playwright';
import { killRanks } from '../faults.ts';
import { expect, startWithLoggedWave, test } from './support.ts';

async function seriousFindings(page) {
  // The legacy mode opens no second page, which halves the time. The dashboard has no frames.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious on any page in the ${colorScheme} theme`, async ({
    wavemark,
    plane,
    api,
    page,
    signIn,
  }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const job = await startWithLoggedWave(wavemark, api);
    await killRanks(api, job, [0]);
    const check = async (path, landmark) => {
      await page.goto(api.url + path);
      await expect(page.locator(landmark).first()).toBeVisible();
      await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
      await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme);
      expect.soft(await seriousFindings(page), path).toEqual([]);
    };

    await check('/', 'input[name=token]');
    await signIn('/submit');
    await check('/', 'table');
    await check('/submit', 'form');
    await check('/jobs/missing', 'text=See all jobs');
    await check(`/jobs/${job}`, 'canvas');
    await check(`/jobs/${job}/ranks`, 'table');
    await check(`/jobs/${job}/waves`, 'table');
    await check(`/jobs/${job}/waves/1`, 'code');
    await check(`/jobs/${job}/logs?search=rank`, 'mark');
    await check(`/jobs/${job}/output`, 'samp');
    await check(`/jobs/${job}/details`, 'pre');
    await check(`/jobs/${job}/details?restart=1`, 'text=Redone');

    await page.keyboard.press('Escape');
    plane.server.kill('SIGKILL');
    await expect(page.getByText('It reconnects by itself')).toBeVisible();
    expect(await seriousFindings(page), 'a stale page').toEqual([]);
  });
}
