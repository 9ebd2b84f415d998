import type { Command } from 'commander';
import { all, pages } from '#libs/client';
import type { Job, OutputFilter } from '#libs/contracts';
import { hasJobs, withControlPlane } from '../connection.ts';
import { LogTail, watch } from '../follow/watch.ts';
import { type GlobalOptions, examples, parseWholeNumber } from '../options.ts';
import { stderr, stdout } from '../terminal/streams.ts';
import { outputLines, printJson, resultLines, showLogLine } from '../terminal/values.ts';
import { describeJob, jobsTable, ranksTable, wavesTable } from '../terminal/views.ts';
import { type JobContext, addJobCommand } from './job-command.ts';

async function listJobs(options: GlobalOptions): Promise<void> {
  let jobs: Job[] = [];
  if (hasJobs(options)) {
    await withControlPlane(options, 'manage', async ({ client }): Promise<void> => {
      jobs = await all((paging) => client.jobs(paging));
    });
  }
  if (options.json) await printJson(jobs);
  else if (jobs.length > 0) await stdout.print(jobsTable(jobs));
  else await stderr.print(['No jobs yet. Start one with: wavemark run <program.ts>']);
}

async function showStatus({ client, job, options }: JobContext<unknown>): Promise<boolean> {
  const ranks = await all((paging) => client.ranks(job.id, paging));
  if (options.json) return printJson([{ ...job, ranks }]);
  const result = job.status === 'succeeded' ? await client.result(job.id) : undefined;
  return stdout.print([...describeJob(job, result), '', ...ranksTable(ranks)]);
}

async function listWaves({ client, job, options }: JobContext<unknown>): Promise<void> {
  const waves = await all((paging) => client.waves(job.id, paging));
  if (options.json) await printJson(waves);
  else if (waves.length > 0) await stdout.print(wavesTable(waves, job));
  else await stderr.print([`Job ${job.id} has no waves.`]);
}

function addFilterOptions(command: Command): Command {
  return command
    .option('--rank <number>', "only this rank's", parseWholeNumber)
    .option('--attempt <number>', "only this attempt's", parseWholeNumber)
    .option('--search <text>', 'only those that hold this text');
}

function filterOf({ rank, attempt, search }: OutputFilter): OutputFilter {
  return { rank, attempt, search };
}

async function printLogs({ client, job, options }: JobContext<OutputFilter & { follow?: true }>): Promise<void> {
  const tail = new LogTail(client, 0, filterOf(options));
  for await (const latest of options.follow ? watch(client, job.id) : [job]) {
    for await (const lines of tail.catchUp(latest)) {
      const printing = options.json
        ? printJson(lines)
        : stdout.print(lines.map((line): string => showLogLine(line, stdout.colors)));
      if (!(await printing)) return;
    }
  }
}

async function printOutput({ client, job, options }: JobContext<OutputFilter & { result?: true }>): Promise<void> {
  const asJson = options.json ?? false;
  if (options.result) {
    await stdout.print(resultLines(job.id, await client.result(job.id), asJson));
    return;
  }
  for await (const page of pages((paging) => client.output(job.id, { ...filterOf(options), ...paging }))) {
    if (!(await stdout.print(outputLines(page, asJson)))) return;
  }
}

export function addReadCommands(program: Command): void {
  program
    .command('jobs')
    .description('list jobs, newest first')
    .addHelpText('after', examples('jobs'))
    .action((_: unknown, command: Command): Promise<void> => listJobs(command.optsWithGlobals()));
  addJobCommand(
    program,
    { name: 'status', description: 'show a job and its ranks', example: 'status nightly' },
    showStatus,
  );
  addJobCommand(program, { name: 'waves', description: "list a job's waves", example: 'waves nightly' }, listWaves);
  const logs = addJobCommand(
    program,
    { name: 'logs', description: 'print what the ranks logged', example: 'logs nightly -f' },
    printLogs,
  );
  addFilterOptions(logs).option('-f, --follow', 'go on until the job stops');
  const output = addJobCommand(
    program,
    { name: 'output', description: "print a job's output", example: 'output nightly --json' },
    printOutput,
  );
  addFilterOptions(output).option('--result', "print the job's result instead");
}
