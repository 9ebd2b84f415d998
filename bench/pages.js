// How soon each page of the dashboard is usable over a large history: node bench/pages.js, after a build.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { Client } from '#libs/client';
import { launchOptions } from '../scripts/chromium.js';
import { buildHistory } from './history-data.js';
import { median, Server } from './server.js';

const LOADS = 5;
const SETTLE_MS = 400;
const TARGET_MS = 1000;

/** From navigation, with an empty cache, to the frame after the page has its data and no placeholder is left. */
async function loadMs(browser, server, path, landmark) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  // The clock starts in an open tab, once the browser has finished making it and closing the last.
  await page.goto(`${server.url}/healthz`);
  await sleep(SETTLE_MS);
  await page.addInitScript(
    ([token, selector]) => {
      localStorage.setItem('wavemark.token', token);
      globalThis.usable = new Promise(function look(resolve) {
        const isReady = document.querySelector(selector) && !document.querySelector('[aria-busy=true]');
        requestAnimationFrame(() => (isReady ? resolve(performance.now()) : look(resolve)));
      });
    },
    [server.token, landmark],
  );
  await page.goto(server.url + path);
  const elapsedMs = await page.waitForFunction(() => globalThis.usable).then((handle) => handle.jsonValue());
  await page.close();
  return elapsedMs;
}

const directory = mkdtempSync(join(tmpdir(), 'wavemark-bench-'));
const { job } = await buildHistory(directory);
const browser = await chromium.launch(launchOptions);
const server = await Server.start(directory);
try {
  const { lastWave } = await new Client(server.url, server.token).job(job);
  const pages = [
    ['jobs', '/', 'tbody tr'],
    ['overview', `/jobs/${job}`, '[aria-label^="Restart from"]'],
    ['restart dialog', `/jobs/${job}?restart=${lastWave}`, '[role=dialog] :is(dl, [role=status])'],
    ['ranks', `/jobs/${job}/ranks`, 'tbody tr'],
    ['waves', `/jobs/${job}/waves`, 'tbody tr'],
    ['oldest waves', `/jobs/${job}/waves?after=0`, 'tbody tr'],
    ['one wave', `/jobs/${job}/waves/${lastWave}`, 'canvas'],
    ['logs', `/jobs/${job}/logs`, 'samp'],
    ['logs of one rank', `/jobs/${job}/logs?rank=200`, 'samp'],
    ['fruitless search', `/jobs/${job}/logs?search=nowhere+to+be+found`, 'input[aria-label=Search]'],
    ['output', `/jobs/${job}/output`, 'input[aria-label=Search]'],
  ];
  console.log(`${'page'.padEnd(20)}median ms  slowest ms`);
  for (const [name, path, landmark] of pages) {
    const timesMs = [];
    while (timesMs.length < LOADS) timesMs.push(await loadMs(browser, server, path, landmark));
    const [middle, slowest] = [median(timesMs), Math.max(...timesMs)].map((ms) => ms.toFixed(0).padStart(9));
    console.log(`${name.padEnd(20)}${middle}   ${slowest}`);
    if (median(timesMs) > TARGET_MS) process.exitCode = 1;
  }
} finally {
  await browser.close();
  await server.stop();
}
