import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { until } from './until.ts';

export const CLI = fileURLToPath(new URL('../../dist/bin/cli.js', import.meta.url));

/** One `wavemark` process. */
export class Command {
  readonly child: ChildProcessByStdio<null, Readable, Readable>;
  /** Resolves to this, once it has exited and its streams have closed. */
  readonly done: Promise<Command>;
  stdout = '';
  stderr = '';
  /** The exit status, or the signal that ended it. */
  status: number | string | undefined;

  constructor(args: string[], cwd: string, env: NodeJS.ProcessEnv) {
    this.child = spawn(process.execPath, [CLI, ...args], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child.stdout.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    this.done = new Promise((resolve) => {
      this.child.once('close', (status, signal) => {
        this.status = status ?? signal!;
        resolve(this);
      });
    });
  }

  /** The complete lines of stdout so far, parsed. For `--json`. */
  get json(): any[] {
    return this.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  }

  /** The emitted values so far. For `--json`. */
  get output(): any[] {
    return this.json.filter(({ type }) => type === 'output').map(({ value }) => value);
  }

  /** For `--json`. */
  get result(): any {
    return this.json.find(({ type }) => type === 'result')?.value;
  }

  kill(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  /** Waits for text, and fails at once if the command ends without it. */
  printed(stream: 'stdout' | 'stderr', pattern: RegExp): Promise<RegExpExecArray> {
    return until(`${pattern} on ${stream}`, () => {
      const match = pattern.exec(this[stream]);
      if (match || this.status === undefined) return match;
      throw new Error(`The command ended with ${this.status} before it printed ${pattern}:\n${this.stderr}`);
    });
  }

  /** The id of the job that `run`, `resume` or `restart` announces. */
  async job(): Promise<string> {
    return (await this.printed('stderr', /· job (\w+)/))[1];
  }
}
