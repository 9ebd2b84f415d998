import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Command, Option } from 'commander';
import type { Launcher, LogLevel } from '#libs/contracts';
import { clientFor } from '../connection.ts';
import { controlPlaneEntry } from '../embed.ts';
import { type GlobalOptions, examples } from '../options.ts';
import { dashboardLink } from '../terminal/dashboard-link.ts';
import { stdout } from '../terminal/streams.ts';
import { printable } from '../terminal/text.ts';
import { printJson } from '../terminal/values.ts';

type ServeOptions = GlobalOptions & { host: string; allowHost?: string[]; localAgent: boolean; logLevel: LogLevel };

async function serve({
  dataDir,
  host,
  port,
  allowHost = [],
  localAgent,
  logLevel,
  json,
}: ServeOptions): Promise<never> {
  const dataDirectory = resolve(dataDir);
  const launcher = (await import(pathToFileURL(controlPlaneEntry()).href)) as Launcher;
  const outcome = await launcher.launch({
    dataDirectory,
    host,
    port: port ?? null,
    allowedHosts: allowHost,
    embedded: false,
    logLevel,
    localAgent: localAgent ? 'now' : 'never',
  });
  if (outcome.type !== 'listening') throw new Error(outcome.message);
  const { bold, dim } = stdout.colors;
  const token = process.env.WAVEMARK_TOKEN ? 'from WAVEMARK_TOKEN' : join(dataDirectory, 'token');
  const { url: dashboard, note } = await dashboardLink(clientFor(outcome.url, dataDirectory), process.stdout.fd);
  if (json) await printJson([{ type: 'listening', url: outcome.url, dashboard, dataDirectory }]);
  else {
    await stdout.print([
      `Wavemark is listening on ${bold(outcome.url)}`,
      `  ${dim('Dashboard')}  ${dashboard}${note}`,
      `  ${dim('Data     ')}  ${printable(dataDirectory)}`,
      `  ${dim('Token    ')}  ${printable(token)}`,
    ]);
  }
  // The control plane ends the process.
  return new Promise((): void => {});
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('run the control plane until it is stopped')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--allow-host <name...>', 'other names under which clients reach this server')
    .option('--no-local-agent', 'run no ranks on this host')
    .addOption(
      new Option('--log-level <level>', 'the least that is logged to stderr, as JSON Lines')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    )
    .addHelpText('after', '\nCtrl-C or SIGTERM suspends every job after a last wave; a second stops at once.')
    .addHelpText('after', examples('serve --port 7420'))
    .action((_: unknown, command: Command): Promise<never> => serve(command.optsWithGlobals()));
}
