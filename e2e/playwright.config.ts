import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../test-results',
  // Each test runs several processes of its own.
  workers: 2,
  fullyParallel: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: 'list',
});
