import { existsSync, mkdtempSync, readFileSync, readdirSync, readlinkSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Api } from './api.ts';
import { Command } from './command.ts';
import { until } from './until.ts';

function workingDirectoryOf(pid: string): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}

/** A temporary directory in which commands run, with its own data directory and any free port. */
export class Workspace {
  /** With a space, as people's directories have. */
  readonly path = realpathSync(mkdtempSync(join(tmpdir(), 'wavemark e2e-')));
  readonly dataDirectory = join(this.path, '.wavemark');
  private readonly commands: Command[] = [];

  /** Writes a file, and gives its path. */
  write(name: string, text = ''): string {
    writeFileSync(join(this.path, name), text);
    return join(this.path, name);
  }

  start(args: string[], env: NodeJS.ProcessEnv = {}): Command {
    // Extra certificates double the start time of every process, and no test needs them.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(WAVEMARK_|NODE_EXTRA_CA|FORCE_COLOR)/.test(name),
    );
    const command = new Command(args, this.path, { ...Object.fromEntries(inherited), WAVEMARK_PORT: '0', ...env });
    this.commands.push(command);
    return command;
  }

  /** Runs a command to its end. */
  run(args: string[], env?: NodeJS.ProcessEnv): Promise<Command> {
    return this.start(args, env).done;
  }

  /** Starts `wavemark serve`, which is stopped after the test. */
  async serve(args: string[] = []): Promise<{ api: Api; server: Command }> {
    const server = this.start(['serve', '--json', ...args]);
    await server.printed('stdout', /\n/);
    return { api: await this.api(), server };
  }

  /** The API of whichever control plane owns the data directory, an embedded one too. */
  async api(): Promise<Api> {
    const { url } = await this.owner();
    return new Api(url, readFileSync(join(this.dataDirectory, 'token'), 'utf8').trim());
  }

  async owner(): Promise<{ url: string; pid: number }> {
    const path = join(this.dataDirectory, 'control-plane.json');
    await until('a control plane', () => existsSync(path));
    return JSON.parse(readFileSync(path, 'utf8'));
  }

  /** Every live process that this workspace's commands led to. They all work in its directory. */
  processes(): number[] {
    return readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name) && workingDirectoryOf(name) === this.path)
      .map(Number);
  }

  childrenOf(parent: number): number[] {
    const children = readFileSync(`/proc/${parent}/task/${parent}/children`, 'utf8').split(' ').map(Number);
    return this.processes().filter((pid) => children.includes(pid));
  }

  async untilNoProcess(): Promise<void> {
    await until('every process to end', () => this.processes().length === 0);
  }

  /** Fails if any process outlives the commands. */
  async dispose(): Promise<void> {
    try {
      for (const command of this.commands) command.kill('SIGKILL');
      await this.untilNoProcess();
    } finally {
      for (const pid of this.processes()) process.kill(pid, 'SIGKILL');
      await rm(this.path, { recursive: true, force: true, maxRetries: 3 });
    }
  }
}
