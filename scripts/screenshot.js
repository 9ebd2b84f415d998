// Takes the pictures in docs/images from real jobs: node scripts/screenshot.js, after a build.
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { Client } from '#libs/client';
import { Server, until } from '../bench/server.js';
import { launchOptions } from './chromium.js';

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

async function moreWaves(client, job, howMany) {
  const wanted = ((await client.job(job)).lastWave ?? 0) + howMany;
  return until(async () => (await client.job(job)).lastWave >= wanted && wanted);
}

/** A job that has lost a rank, recovered, and later been restarted from a pinned wave. */
async function stageHeat(client) {
  const args = { size: 768, steps: 200_000 };
  const { id } = await client.submit({ program: fromRoot('examples/heat.ts'), ranks: 4, args, every: '3s', keep: 6 });
  await moreWaves(client, id, 5);
  await sleep(1500);
  process.kill((await client.ranks(id)).items[2].pid, 'SIGKILL');
  const wave = await moreWaves(client, id, 3);
  await client.pinWave(id, wave, true);
  await moreWaves(client, id, 3);
  await client.restart(id, { wave });
  await moreWaves(client, id, 6);
  await sleep(1500);
  return `/jobs/${id}`;
}

/** A wave that caught messages in flight. */
async function stageBank(client) {
  const { id } = await client.submit({ program: fromRoot('examples/bank.ts'), ranks: 8, every: '20ms', keep: 1000 });
  await until(async () => (await client.job(id)).status === 'succeeded');
  const { items } = await client.waves(id, { status: 'committed', limit: 1000 });
  return `/jobs/${id}/waves/${items.toSorted((a, b) => b.loggedMessages - a.loggedMessages)[0].wave}`;
}

const browser = await chromium.launch(launchOptions);
const server = await Server.start();
try {
  const client = new Client(server.url, server.token);
  const shoot = async (name, colorScheme, path) => {
    const page = await browser.newPage({
      colorScheme,
      viewport: { width: 1360, height: 1090 },
      deviceScaleFactor: 1.5,
    });
    await page.goto(await client.link('operator', path));
    await page.locator('canvas').first().waitFor();
    await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
    await page.screenshot({ path: fromRoot(`docs/images/${name}.png`), animations: 'disabled' });
    await page.close();
  };
  await shoot('wave', 'dark', await stageBank(client));
  await shoot('dashboard', 'light', await stageHeat(client));
} finally {
  await browser.close();
  await server.stop();
}
