import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from './exit.ts';

export interface GlobalOptions {
  readonly dataDir: string;
  readonly server?: string;
  readonly port?: number;
  readonly json?: true;
}

export const JOB_ARGUMENT = "the job's id, or its name if no other job has it";

export function parseWholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

/** For an option that may be repeated. */
export function collectPair(text: string, pairs: Record<string, string> = {}): Record<string, string> {
  const split = text.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('Give it as key=value.');
  return { ...pairs, [text.slice(0, split)]: text.slice(split + 1) };
}

function parsePort(text: string): number {
  const port = parseWholeNumber(text);
  if (port > 65_535) throw new InvalidArgumentError('Give a port from 0 to 65535.');
  return port;
}

function parseServer(text: string): string {
  if (!/^https?:\/\//.test(text) || !URL.canParse(text)) {
    throw new InvalidArgumentError('Give a URL such as http://127.0.0.1:7420.');
  }
  return text.replace(/\/+$/, '');
}

/** Changes the variable itself, so that a control plane that this command starts has the same token. */
function cleanToken(): void {
  const token = process.env.WAVEMARK_TOKEN?.trim();
  if (token === undefined) return;
  if (/[^ -~]/.test(token)) {
    throw new UsageError('WAVEMARK_TOKEN may hold only printable ASCII characters, because it travels in a header.');
  }
  process.env.WAVEMARK_TOKEN = token;
}

export function addGlobalOptions(program: Command): void {
  // A variable that is set but empty means the same as one that is not set.
  for (const name of ['WAVEMARK_DATA_DIR', 'WAVEMARK_SERVER', 'WAVEMARK_PORT']) {
    if (process.env[name] === '') delete process.env[name];
  }
  program
    .hook('preAction', cleanToken)
    .addOption(new Option('--data-dir <path>', 'where jobs are kept').default('.wavemark').env('WAVEMARK_DATA_DIR'))
    .addOption(
      new Option('--server <url>', 'use this control plane, with the token in WAVEMARK_TOKEN')
        .argParser(parseServer)
        .env('WAVEMARK_SERVER'),
    )
    .addOption(
      new Option('--port <number>', 'the port for a control plane that this command starts: 7420, or 0 for any')
        .argParser(parsePort)
        .env('WAVEMARK_PORT'),
    )
    .option('--json', 'write JSON Lines to stdout');
}

function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** A command line that reaches the same jobs as this command does. */
export function suggestCommand(command: Command, words: string): string {
  const { dataDir, server } = command.optsWithGlobals<GlobalOptions>();
  const given = (name: string): boolean => command.getOptionValueSourceWithGlobals(name) === 'cli';
  const place = [
    ...(given('dataDir') ? ['--data-dir', dataDir] : []),
    ...(given('server') ? ['--server', server!] : []),
  ];
  return ['wavemark', words, ...place.map(quoteForShell)].join(' ');
}

export function examples(...lines: string[]): string {
  return `\n${lines.length > 1 ? 'Examples' : 'Example'}:\n${lines.map((line) => `  wavemark ${line}`).join('\n')}`;
}
