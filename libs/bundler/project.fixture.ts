import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { bundleProgram } from './index.ts';

/** Writes a user's files into an awkwardly named directory. The first one is the program. */
export function writeProject(files) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'wavemark-bundler-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const cwd = join(root, 'my (é) 100% #1');
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return { root, cwd, path: join(cwd, Object.keys(files)[0]) };
}

/** Also bundles the program, into another directory. */
export async function storeProject(files) {
  const project = writeProject(files);
  const bundle = await bundleProgram(project.path);
  const bundlePath = join(project.root, 'stored job.mjs');
  writeFileSync(bundlePath, bundle.code);
  return { ...project, ...bundle, bundlePath };
}

/** Imports a bundle in a new process whose ambient gives fixed values, and resolves to its default export as JSON. */
export async function evaluate({ bundlePath }, nodeOptions = []) {
  const script = `
    globalThis.wavemarkAmbient = { random: () => 0.25, dateNow: () => 1000, performanceNow: () => 7 };
    const bundle = await import(${JSON.stringify(pathToFileURL(bundlePath).href)});
    console.log(JSON.stringify(await bundle.default));`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...nodeOptions, '--input-type=module', '-e', script],
    {
      env: {},
    },
  );
  return JSON.parse(stdout);
}

export async function run(files) {
  return evaluate(await storeProject(files));
}
