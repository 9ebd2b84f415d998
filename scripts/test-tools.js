// The end-to-end tests drive a real Chromium and a real Prometheus. This gets Debian's package of either that is missing.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { launchOptions } from './chromium.js';

const UNPACKED = 'node_modules/.cache/prometheus';
const isRoot = process.getuid?.() === 0;

function succeeds(command, args, cwd) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { stdio: ['ignore', 'ignore', 2], env, cwd }).status === 0;
}

function installChromium() {
  return isRoot && succeeds('apt-get', ['-qq', 'install', '-y', '--no-install-recommends', 'chromium']);
}

/** Unpacked rather than installed, because installing it would start a server for the whole machine. */
function unpackPrometheus() {
  mkdirSync(UNPACKED, { recursive: true });
  if (!succeeds('apt-get', ['-qq', '-o', 'APT::Sandbox::User=root', 'download', 'prometheus'], UNPACKED)) return false;
  if (!succeeds('dpkg', ['-x', readdirSync(UNPACKED).find((name) => name.endsWith('.deb')), '.'], UNPACKED))
    return false;
  for (const name of ['prometheus', 'promtool']) renameSync(`${UNPACKED}/usr/bin/${name}`, `node_modules/.bin/${name}`);
  rmSync(UNPACKED, { recursive: true });
  return true;
}

const missing = [
  { name: 'Chromium', isThere: launchOptions.executablePath !== undefined, get: installChromium },
  { name: 'Prometheus', isThere: spawnSync('promtool', ['--version']).status === 0, get: unpackPrometheus },
].filter(({ isThere }) => !isThere);

if (missing.length > 0 && isRoot) succeeds('apt-get', ['-qq', 'update']);
for (const { name, get } of missing) {
  console.error(`Getting ${name} for the end-to-end tests…`);
  if (get()) continue;
  console.error(`That did not work. Install ${name} so that it is on PATH, then try again.`);
  process.exit(1);
}
