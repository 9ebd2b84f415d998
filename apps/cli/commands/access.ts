import type { Command } from 'commander';
import { withControlPlane } from '../connection.ts';
import { UsageError } from '../exit.ts';
import { type GlobalOptions, examples } from '../options.ts';
import { stdout } from '../terminal/streams.ts';
import { printJson } from '../terminal/values.ts';

async function printLink(job: string | undefined, options: GlobalOptions & { viewer?: true }): Promise<void> {
  let dashboard = '';
  const stopped = await withControlPlane(options, 'manage', async ({ client }): Promise<void> => {
    const path = job === undefined ? '/' : `/jobs/${(await client.job(job)).id}`;
    dashboard = await client.link(options.viewer ? 'viewer' : 'operator', path);
  });
  if (stopped)
    throw new UsageError('No control plane is running to serve the dashboard. Start one with: wavemark serve');
  await (options.json ? printJson([{ dashboard }]) : stdout.print([dashboard]));
}

async function printViewerToken(options: GlobalOptions): Promise<void> {
  await withControlPlane(options, 'manage', async ({ client }): Promise<void> => {
    const grant = await client.viewerToken();
    await (options.json ? printJson([grant]) : stdout.print([grant.token]));
  });
}

export function addAccessCommands(program: Command): void {
  program
    .command('dashboard')
    .description('print a link that signs one browser in to the dashboard')
    .argument('[job]', 'the job to open')
    .option('--viewer', 'for someone who may only look')
    .addHelpText('after', examples('dashboard', 'dashboard nightly --viewer'))
    .action((job: string | undefined, _: unknown, command: Command) => printLink(job, command.optsWithGlobals()));
  program
    .command('viewer-token')
    .description('print the token that only reads, for Prometheus and onlookers')
    .addHelpText('after', examples('viewer-token'))
    .action((_: unknown, command: Command) => printViewerToken(command.optsWithGlobals()));
}
