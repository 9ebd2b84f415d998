// Runs NAS CG on four ranks, kills one of them on the way, and holds the answer against NASA's.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '#libs/client';

const CLI = 'dist/bin/cli.js';
const DATA_DIRECTORY = '.wavemark';
const VICTIM = 2;
const KILL_AFTER_STEP = 3;
const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith('WAVEMARK_')));

/** The job and a client for it, once the command's control plane knows of it. */
async function findJob(name) {
  const owner = `${DATA_DIRECTORY}/control-plane.json`;
  if (!existsSync(owner)) return undefined;
  const token = readFileSync(`${DATA_DIRECTORY}/token`, 'utf8').trim();
  const client = new Client(JSON.parse(readFileSync(owner, 'utf8')).url, token);
  return { client, job: await client.job(name) };
}

async function killOneRank(name) {
  const { client, job } = (await findJob(name)) ?? {};
  if (job?.status !== 'running' || !(job.head?.step >= KILL_AFTER_STEP)) return false;
  const { pid } = (await client.ranks(job.id)).items[VICTIM];
  return pid !== null && process.kill(pid, 'SIGKILL');
}

/** Runs the benchmark `repeats` times over in one job, and gives that job as it ended. */
async function runWithKill(repeats) {
  const name = `cg-demo-${Date.now().toString(36)}`;
  const command = ['run', 'examples/cg.ts', '-n', '4', '--arg', 'class=A', '--every', '100ms'];
  if (repeats > 1) command.push('--arg', `repeats=${repeats}`);
  console.log(`$ wavemark ${command.join(' ')}\n`);
  const cli = spawn(process.execPath, [CLI, ...command, '--name', name], { stdio: 'inherit', env });
  const exited = once(cli, 'exit');
  // A look fails while the control plane is starting or stopping.
  while (cli.exitCode === null && !cli.signalCode && !(await killOneRank(name).catch(() => false))) await sleep(20);
  const [status] = await exited;
  if (status !== 0) process.exit(status ?? 1);
  return JSON.parse(execFileSync(process.execPath, [CLI, 'status', name, '--json'], { env, encoding: 'utf8' }));
}

// Ctrl-C reaches the command too, which suspends the job and says how to resume it.
process.on('SIGINT', () => {});
console.log(`\nSolving NASA's CG benchmark, class A. Once it has a wave to go back to, rank ${VICTIM} gets SIGKILL.`);
let job = await runWithKill(1);
if (job.recoveries === 0) {
  console.log('\nThis machine finished before the kill. Once more, with a longer job.');
  job = await runWithKill(20);
}

const { id, result, recoveries } = job;
console.log(`
  Recoveries      ${recoveries}
  Wavemark's zeta ${result.zeta}
  NASA's zeta     ${result.reference}
  ${result.verified ? 'Verified: they agree to within 1e-10.' : 'NOT verified.'}

See its waves with: npx wavemark waves ${id}`);
process.exitCode = result.verified && recoveries > 0 ? 0 : 1;
