import type { Command } from 'commander';
import type { Client } from '#libs/client';
import type { Job } from '#libs/contracts';
import { withControlPlane } from '../connection.ts';
import { type GlobalOptions, JOB_ARGUMENT, examples } from '../options.ts';

export interface JobContext<Options> {
  readonly client: Client;
  readonly job: Job;
  readonly options: GlobalOptions & Options;
  readonly command: Command;
}

/** Adds a command whose first argument names a job that exists. */
export function addJobCommand<Options>(
  program: Command,
  { name, description, example }: { name: string; description: string; example: string },
  action: (context: JobContext<Options>) => Promise<unknown>,
): Command {
  const command = program.command(name).description(description).argument('<job>', JOB_ARGUMENT);
  return command.addHelpText('after', examples(example)).action(async (reference: string): Promise<void> => {
    const options = command.optsWithGlobals<GlobalOptions>() as GlobalOptions & Options;
    await withControlPlane(options, 'manage', async ({ client }): Promise<void> => {
      await action({ client, job: await client.job(reference), options, command });
    });
  });
}
