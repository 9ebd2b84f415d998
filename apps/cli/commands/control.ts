import type { Command } from 'commander';
import type { Job, Wave } from '#libs/contracts';
import { describeSuspension } from '../follow/foreground.ts';
import { watch } from '../follow/watch.ts';
import { parseWholeNumber, suggestCommand } from '../options.ts';
import { stderr, stdout } from '../terminal/streams.ts';
import { bytes, count, duration, oneLine } from '../terminal/text.ts';
import { printJson } from '../terminal/values.ts';
import { type JobContext, addJobCommand } from './job-command.ts';

function tell({ options }: JobContext<unknown>, value: unknown, sentence: string): Promise<boolean> {
  return options.json ? printJson([value]) : stdout.print([sentence]);
}

async function checkpoint(context: JobContext<unknown>): Promise<void> {
  const { client, job } = context;
  let wave: Wave = await client.takeWave(job.id);
  for await (const _ of watch(client, job.id, 'wave')) {
    wave = await client.wave(job.id, wave.wave);
    if (wave.status !== 'running') break;
  }
  // A quick job may have expired it already.
  if (wave.exact === null) throw new Error(`Wave ${wave.wave} was abandoned: ${oneLine(wave.reason ?? 'no reason')}`);
  const facts = [`step ${count(wave.step!)}`, bytes(wave.stateBytes!), wave.exact ? 'exact' : 'not exact'];
  await tell(context, wave, `Wave ${wave.wave} committed in ${duration(wave.durationMs!)} (${facts.join(', ')}).`);
}

async function suspend({ client, job: { id }, options, command }: JobContext<{ now?: true }>): Promise<void> {
  let job: Job = await client.suspend(id, options.now ?? false);
  for await (job of watch(client, id));
  if (options.json) await printJson([job]);
  else if (job.status !== 'suspended') await stderr.print([`Job ${id} ended first: ${job.status}.`]);
  else await stderr.print(describeSuspension(job, suggestCommand(command, `resume ${id}`)));
}

async function cancel(context: JobContext<unknown>): Promise<void> {
  const job = await context.client.cancel(context.job.id);
  await tell(context, job, `Job ${job.id} is cancelled.`);
}

async function remove(context: JobContext<unknown>): Promise<void> {
  const { id } = context.job;
  await context.client.delete(id);
  await tell(context, { id, deleted: true }, `Job ${id} is deleted.`);
}

async function pin(context: JobContext<{ wave: number; remove?: true }>): Promise<void> {
  const { client, job, options } = context;
  const wave = await client.pinWave(job.id, options.wave, !options.remove);
  await tell(context, wave, `Wave ${wave.wave} is ${wave.pinned ? 'pinned' : 'not pinned'}.`);
}

export function addControlCommands(program: Command): void {
  addJobCommand(
    program,
    { name: 'checkpoint', description: 'take a wave now, and wait for it', example: 'checkpoint nightly' },
    checkpoint,
  );
  addJobCommand(
    program,
    { name: 'pin', description: 'keep a wave from expiring', example: 'pin nightly --wave 7' },
    pin,
  )
    .requiredOption('--wave <number>', 'the wave', parseWholeNumber)
    .option('--remove', 'let it expire again');
  addJobCommand(
    program,
    { name: 'suspend', description: 'take a last wave and stop the job', example: 'suspend nightly' },
    suspend,
  ).option('--now', 'stop at once, losing the work since the last wave');
  addJobCommand(
    program,
    { name: 'cancel', description: 'stop a job for good; its waves stay', example: 'cancel nightly' },
    cancel,
  );
  addJobCommand(
    program,
    { name: 'delete', description: 'remove a stopped job and all it stored', example: 'delete nightly' },
    remove,
  );
}
