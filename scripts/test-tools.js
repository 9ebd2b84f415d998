// The end-to-end tests drive a real Chromium and a real Prometheus. This gets Debian's package of either that is missing.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';

const UNPACKED = 'node_modules/.cache/prometheus';
const isRoot = process.getuid?.() === 0;

function succeeds(command, args, cwd) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return (
    spawnSync(command, args, { stdio: ['ignore', 'ignore', args[0] === '--version' ? 'ignore' : 2], env, cwd })
      .status === 0
  );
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

const TOOLS = [
  { name: 'Chromium', commands: ['chromium', 'chromium-browser', 'google-chrome'], get: installChromium },
  { name: 'Prometheus', commands: ['promtool'], get: unpackPrometheus },
];

const missing = TOOLS.filter(({ commands }) => !commands.some((command) => succeeds(command, ['--version'])));
if (missing.length > 0 && isRoot) succeeds('apt-get', ['-qq', 'update']);
for (const { name, commands, get } of missing) {
  console.error(`Getting ${name} for the end-to-end tests…`);
  if (get()) continue;
  console.error(`That did not work. Install ${name} so that ${commands[0]} is on PATH, then try again.`);
  process.exit(1);
}
