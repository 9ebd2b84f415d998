import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { ProgramError } from './program-error.ts';

export const IMPORT_LIMIT_MS = 20_000;

export interface CheckRequest {
  bundlePath: string;
  cwd: string;
  /** JSON values, each of its default's type. */
  args: Record<string, unknown>;
  /** `--arg key=value` strings, each parsed by its default's type. */
  argText: Record<string, string>;
}

export interface CheckedProgram {
  /** The defaults merged with the user's values, as the codec's JSON text. */
  args: string;
  /** The user's values alone, as JSON values that give the same result when passed as `args`. */
  overrides: Record<string, unknown>;
}

export type CheckReply = { checked: CheckedProgram } | { problem: string };

/**
 * Evaluates a stored bundle in a short-lived process, checks its default export and resolves the arguments.
 * `env` is added to this process's environment.
 */
export async function checkProgram(options: CheckRequest & { env: Record<string, string> }): Promise<CheckedProgram> {
  const { env, ...request } = options;
  const cwdStats = await stat(request.cwd).catch((): undefined => undefined);
  if (!cwdStats?.isDirectory()) throw new ProgramError(`The working directory ${request.cwd} does not exist.`);
  const child = fork(createRequire(import.meta.url).resolve('#bin/check'), {
    cwd: request.cwd,
    env: await chooseEnvironment(request.bundlePath, env),
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    // Its own process group, so that whatever the program starts ends with it.
    detached: true,
  });
  const reply = await ask(child, request);
  if ('problem' in reply) throw new ProgramError(reply.problem);
  return reply.checked;
}

async function chooseEnvironment(bundlePath: string, jobEnv: Record<string, string>): Promise<NodeJS.ProcessEnv> {
  const inherited = { ...process.env };
  // Extra certificates double Node's start time, so only a program that might open a connection gets them.
  if (!/\b(fetch|https|http2|tls|WebSocket)\b/.test(await readFile(bundlePath, 'latin1'))) {
    delete inherited.NODE_EXTRA_CA_CERTS;
  }
  return { ...inherited, ...jobEnv, WAVEMARK_TOKEN: undefined };
}

/** Settles once the child has gone. */
async function ask(child: ChildProcess, request: CheckRequest): Promise<CheckReply> {
  await once(child, 'spawn');
  let reply: CheckReply | undefined;
  function conclude(outcome: CheckReply): void {
    reply ??= outcome;
    child.kill('SIGKILL');
  }
  const timer = setTimeout(conclude, IMPORT_LIMIT_MS, {
    problem: `The program was still loading after ${IMPORT_LIMIT_MS / 1000} s. Move slow work into setup() or init().`,
  });
  child.once('message', conclude);
  child.once('exit', (): void => killGroup(child.pid!));
  // A send fails only if the child has died, which its exit reports better.
  child.send(request, (): void => {});
  try {
    const [status, signal] = (await once(child, 'close')) as [number | null, string | null];
    return (
      reply ?? { problem: `The program's process ended with ${signal ?? `status ${status}`} while it was loading.` }
    );
  } finally {
    clearTimeout(timer);
  }
}

function killGroup(leaderPid: number): void {
  try {
    process.kill(-leaderPid, 'SIGKILL');
  } catch {
    // The group is empty: the program started nothing.
  }
}
