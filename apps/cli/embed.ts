import { type ChildProcess, fork } from 'node:child_process';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { LaunchOptions, LaunchOutcome } from '#libs/contracts';
import { UsageError } from './exit.ts';

export interface Embedded {
  readonly child: ChildProcess;
  readonly outcome: LaunchOutcome;
  readonly exited: Promise<unknown>;
}

export function controlPlaneEntry(): string {
  return createRequire(import.meta.url).resolve('#bin/control-plane');
}

function openLog(dataDirectory: string, path: string): number {
  try {
    mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
    return openSync(path, 'a', 0o600);
  } catch (error) {
    throw new UsageError(`${dataDirectory} cannot serve as the data directory: ${(error as Error).message}`);
  }
}

/** Starts a control plane that stays for as long as its IPC channel, a session or a live job needs it. */
export async function embed(options: LaunchOptions): Promise<Embedded> {
  const logPath = join(options.dataDirectory, 'control-plane.log');
  const log = openLog(options.dataDirectory, logPath);
  const { NODE_EXTRA_CA_CERTS: extraCertificates = '', ...env } = process.env;
  // It may outlive this command, so it shares neither its process group nor its pipes.
  const child = fork(controlPlaneEntry(), [extraCertificates], {
    env,
    execArgv: [],
    detached: true,
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  // Not as arguments, which anyone on the machine can read.
  child.send(options);
  const exited = new Promise((resolve) => child.once('exit', resolve));
  const outcome = await new Promise<LaunchOutcome>((resolve, reject): void => {
    child.once('message', resolve).on('error', reject);
    child.once('close', (): void => reject(new Error(`The control plane could not start. See ${logPath}.`)));
  });
  return { child, outcome, exited };
}
