// Runs NAS CG on four ranks, kills one of them on the way, and holds the answer against NASA's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '#libs/client';

const DATA_DIRECTORY = '.wavemark';
const VICTIM = 2;
const KILL_AFTER_STEP = 3;
const name = `cg-demo-${process.pid}`;
const command = ['run', 'examples/cg.ts', '-n', '4', '--arg', 'class=A', '--every', '100ms'];

console.log(`\nSolving NASA's CG benchmark, class A. Once it has a wave to go back to, rank ${VICTIM} gets SIGKILL.`);
console.log(`$ wavemark ${command.join(' ')}\n`);
const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith('WAVEMARK_')));
const cli = spawn(process.execPath, ['dist/bin/cli.js', ...command, '--name', name], { stdio: 'inherit', env });
const exited = once(cli, 'exit');
// Ctrl-C reaches the command too, which suspends the job and says how to resume it.
process.on('SIGINT', () => {});

/** The job and a client for it, once the command's control plane knows of it. */
async function findJob() {
  const owner = `${DATA_DIRECTORY}/control-plane.json`;
  if (!existsSync(owner)) return undefined;
  const token = readFileSync(`${DATA_DIRECTORY}/token`, 'utf8').trim();
  const client = new Client(JSON.parse(readFileSync(owner, 'utf8')).url, token);
  return { client, job: await client.job(name) };
}

async function killOneRank() {
  for (; cli.exitCode === null; await sleep(20)) {
    const { client, job } = (await findJob().catch(() => undefined)) ?? {};
    if (job?.status !== 'running' || !(job.head?.step >= KILL_AFTER_STEP)) continue;
    const { items: ranks } = await client.ranks(job.id);
    process.kill(ranks[VICTIM].pid, 'SIGKILL');
    return job.id;
  }
  return undefined;
}

const id = await killOneRank();
const [status] = await exited;
if (status !== 0) process.exit(status ?? 1);
if (id === undefined) throw new Error('The job ended before a rank could be killed.');

const report = spawn(process.execPath, ['dist/bin/cli.js', 'status', id, '--json'], {
  stdio: ['ignore', 'pipe', 2],
  env,
});
const { result, recoveries } = JSON.parse((await report.stdout.toArray()).join(''));
console.log(`
  Recoveries      ${recoveries}
  Wavemark's zeta ${result.zeta}
  NASA's zeta     ${result.reference}
  ${result.verified ? 'Verified: they agree to within 1e-10.' : 'NOT verified.'}

See its waves with: npx wavemark waves ${id}`);
process.exitCode = result.verified && recoveries > 0 ? 0 : 1;
