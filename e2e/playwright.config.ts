import { defineConfig } from '@playwright/test';
import { launchOptions } from '../scripts/chromium.js';

export default defineConfig({
  outputDir: '../test-results',
  // Each test runs several processes of its own.
  workers: 2,
  fullyParallel: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: 'list',
  use: { launchOptions, viewport: { width: 1360, height: 900 }, actionTimeout: 30_000 },
});
