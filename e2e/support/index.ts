import { fileURLToPath } from 'node:url';
import { test as base } from '@playwright/test';
import { Workspace } from './workspace.ts';

export { expect } from '@playwright/test';
export type { Api } from './api.ts';
export type { Command } from './command.ts';
export { until } from './until.ts';
export type { Workspace };

/** Every test gets a workspace of its own, and fails if it leaves a process behind. */
export const test = base.extend<{ wavemark: Workspace }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  wavemark: async ({}, use) => {
    const workspace = new Workspace();
    await use(workspace);
    await workspace.dispose();
  },
});

/** The absolute path of a file in `e2e/programs`. */
export function program(name: string): string {
  return fileURLToPath(new URL(`../programs/${name}`, import.meta.url));
}
