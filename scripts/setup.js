// Installs what is missing and builds, so that `npm start` and `npm test` work in a fresh clone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const STAMP = 'node_modules/.wavemark-installed';
const nodeMajor = Number.parseInt(process.versions.node);

function npm(announcement, ...args) {
  console.error(announcement);
  const env = { ...process.env, JOBS: 'max', SCARF_ANALYTICS: 'false' };
  const { status } = spawnSync('npm', ['--loglevel=error', ...args], { stdio: ['ignore', 2, 2], env });
  if (status !== 0) process.exit(status ?? 1);
}

const wanted = `${nodeMajor} ${createHash('sha256').update(readFileSync('package-lock.json')).digest('hex')}`;
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== wanted) {
  npm('Installing dependencies…', 'ci', '--ignore-scripts', '--include=dev');
  // Later versions of Node use a release of SQLite that ships its binaries.
  if (nodeMajor === 20)
    npm('Setting up SQLite for Node 20, which may take a minute or two…', 'rebuild', 'better-sqlite3-node20');
  writeFileSync(STAMP, wanted);
}
npm('Building…', 'run', '--silent', 'build');
