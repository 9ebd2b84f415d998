#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { ApiError } from '#libs/client';
import { addAccessCommands } from './commands/access.ts';
import { addControlCommands } from './commands/control.ts';
import { addReadCommands } from './commands/read.ts';
import { addRunCommands } from './commands/run.ts';
import { addServeCommand } from './commands/serve.ts';
import { EXIT, UsageError } from './exit.ts';
import { addGlobalOptions, examples } from './options.ts';
import { stderr, stdout } from './terminal/streams.ts';
import { printable } from './terminal/text.ts';

/** The options behind request fields of another name. */
const OPTION_BY_FIELD: Record<string, string> = { ranks: '-n', argText: '--arg', program: 'The program path' };

function explain(error: Error): string {
  if (!(error instanceof ApiError) || !error.problem.errors) return error.message;
  const lines = error.problem.errors.map(({ field, message }): string => {
    const [name] = field.split('.');
    return `${OPTION_BY_FIELD[name] ?? `--${name}`}: ${message}`;
  });
  return lines.join('\n');
}

async function report(error: Error): Promise<number> {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.succeeded : EXIT.usage;
  await stderr.print([`${stderr.colors.red('error:')} ${printable(explain(error))}`]);
  const refused = error instanceof UsageError || (error instanceof ApiError && error.problem.status < 500);
  return refused ? EXIT.usage : EXIT.failed;
}

const { version } = createRequire(import.meta.url)('#package') as { version: string };
const program = new Command('wavemark')
  .description('Run MPI-style parallel TypeScript programs that survive crashes.')
  .version(version)
  .exitOverride()
  .configureHelp({ showGlobalOptions: true, styleTitle: stderr.colors.bold })
  .showHelpAfterError('Add --help for usage and examples.')
  .addHelpText('after', examples('run examples/pi.ts -n 4', 'resume', 'help run'));
addGlobalOptions(program);
addRunCommands(program.commandsGroup('Run jobs:'));
addReadCommands(program.commandsGroup('Look at jobs:'));
addControlCommands(program.commandsGroup('Control jobs:'));
addServeCommand(program.commandsGroup('Other:'));
addAccessCommands(program);
program.helpCommand('help [command]', 'show help for a command');

try {
  await program.parseAsync();
  if (stdout.fault) throw new Error(`Standard output could not be written: ${stdout.fault.message}`);
} catch (error) {
  process.exitCode = await report(error as Error);
}
// Everything printed has been flushed, and idle connections need not be waited for.
process.exit();
