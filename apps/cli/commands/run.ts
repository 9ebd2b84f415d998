import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Client, Session } from '#libs/client';
import type { Job, JobRequest } from '#libs/contracts';
import { type Purpose, withControlPlane } from '../connection.ts';
import { UsageError } from '../exit.ts';
import { Foreground } from '../follow/foreground.ts';
import { Signals } from '../follow/signals.ts';
import {
  type GlobalOptions,
  JOB_ARGUMENT,
  collectPair,
  examples,
  parseWholeNumber,
  suggestCommand,
} from '../options.ts';
import { dashboardLink } from '../terminal/dashboard-link.ts';
import { stderr, stdout } from '../terminal/streams.ts';
import { describeWaves, oneLine, plural, printable } from '../terminal/text.ts';
import { printJson } from '../terminal/values.ts';

type Pairs = Record<string, string>;
type RunOptions = Pick<JobRequest, 'ranks' | 'seed' | 'name' | 'env' | 'protocol' | 'transport' | 'every' | 'keep'> & {
  arg?: Pairs;
};
type RestartOptions = { wave: number; ranks?: number; arg?: Pairs; program?: string };
type Start = (client: Client, owner: Session | undefined) => Promise<Job & { warnings?: string[] }>;

const { colors } = stderr;

const SIGNAL_HELP = `
Output and then the result go to stdout; progress and logs go to stderr.
Ctrl-C or SIGTERM takes a last wave and suspends the job; a second stops at once.
SIGUSR1 takes a wave.
Exit status: 0 succeeded, 1 failed, 2 wrong usage, 75 suspended.`;

function introduce(job: Job): string {
  const facts = [
    `job ${job.id}`,
    plural(job.size, 'rank'),
    job.head ? `from wave ${job.head.wave}` : describeWaves(job),
  ];
  return `${colors.bold(oneLine(job.name))} ${colors.dim(`· ${facts.join(' · ')}`)}`;
}

async function startAndFollow(command: Command, purpose: Purpose, start: Start): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions & { detach?: true }>();
  const signals = new Signals();
  await withControlPlane(options, purpose, async ({ client, session }): Promise<void> => {
    const { warnings = [], ...job } = await start(client, options.detach ? undefined : session);
    const link = await dashboardLink(client, process.stderr.fd, `/jobs/${job.id}`);
    const heading = [
      ...warnings.map((text) => `${colors.yellow('warning:')} ${printable(text)}`),
      introduce(job),
      `${colors.dim('Dashboard:')} ${link.url}${link.note}`,
    ];
    if (options.detach) {
      await stderr.print([
        ...heading,
        `Running in the background. See: ${suggestCommand(command, `status ${job.id}`)}`,
      ]);
      await (options.json ? printJson([job]) : stdout.print([job.id]));
      return;
    }
    const resumeCommand = suggestCommand(command, `resume ${job.id}`);
    const foreground = new Foreground(client, job, { json: options.json ?? false, resumeCommand });
    signals.listener = foreground;
    await stderr.print(heading);
    process.exitCode = await foreground.follow();
  });
}

async function newestSuspended(client: Client): Promise<string> {
  const [job] = (await client.jobs({ status: 'suspended', limit: 1 })).items;
  if (!job) throw new UsageError('No job is suspended. To resume one that has failed, give its id.');
  return job.id;
}

function argOption(): Option {
  return new Option('--arg <key=value>', "set one of the program's arguments; may be repeated").argParser(collectPair);
}

function detachOption(): Option {
  return new Option('-d, --detach', 'leave the job running in the background, and print its id');
}

export function addRunCommands(program: Command): void {
  program
    .command('run')
    .description('run a program on several ranks')
    .argument('<program>', 'a .ts, .js or .mjs file')
    .option('-n, --ranks <count>', 'how many ranks', parseWholeNumber, 4)
    .addOption(argOption())
    .option('--seed <number>', 'the seed of Math.random (default: a random one)', parseWholeNumber)
    .option('--name <name>', "a name for the job (default: the program's)")
    .option('--env <KEY=value>', 'set a variable for the ranks, stored with the job; may be repeated', collectPair)
    .option('--every <interval>', 'time between waves: 200ms, 5m, "auto" or "off" (default: 30s)')
    .option('--keep <count>', 'how many recent waves to keep (default: 5)', parseWholeNumber)
    .option('--protocol <name>', '"waves" or "none" (default: waves)')
    .option('--transport <name>', '"auto", "shm" or "tcp" (default: auto)')
    .addOption(detachOption())
    .addHelpText('after', SIGNAL_HELP)
    .addHelpText('after', examples('run pi.ts -n 8 --arg rounds=500 --every 5s', 'run pi.ts --name nightly --detach'))
    .action((path: string, options: RunOptions, command: Command): Promise<void> => {
      const { ranks, arg: argText = {}, env = {}, seed, name, protocol, transport, every, keep } = options;
      const code = { program: resolve(path), cwd: process.cwd(), env, args: {}, argText };
      const request = { ...code, ranks, seed, name, protocol, transport, every, keep };
      return startAndFollow(command, { code, ranks }, (client, session) => client.submit(request, { session }));
    });

  program
    .command('resume')
    .description('go on with a suspended or failed job')
    .argument('[job]', `${JOB_ARGUMENT} (default: the newest suspended job)`)
    .addOption(detachOption())
    .addHelpText('after', `\nOnly output that no command has printed before is printed.${SIGNAL_HELP}`)
    .addHelpText('after', examples('resume', 'resume nightly --detach'))
    .action((job: string | undefined, _: unknown, command: Command) =>
      startAndFollow(command, 'run', async (client, owner) =>
        client.resume(job ?? (await newestSuspended(client)), { session: owner }),
      ),
    );

  program
    .command('restart')
    .description('go back to a wave, on a new branch')
    .argument('<job>', JOB_ARGUMENT)
    .requiredOption('--wave <number>', 'the committed wave to go on from', parseWholeNumber)
    .option('-n, --ranks <count>', "how many ranks; it must be the job's own count", parseWholeNumber)
    .addOption(argOption())
    .option('--program <file>', 'go on with this code')
    .addOption(detachOption())
    .addHelpText('after', `\nNew arguments or code need an exact wave.${SIGNAL_HELP}`)
    .addHelpText('after', examples('restart nightly --wave 7', 'restart nightly --wave 7 --program fixed.ts'))
    .action((job: string, { wave, ranks, arg: argText, program: path }: RestartOptions, command: Command) =>
      startAndFollow(command, 'run', (client, owner) =>
        client.restart(job, { wave, ranks, argText, program: path && resolve(path) }, { session: owner }),
      ),
    );
}
