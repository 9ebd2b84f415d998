import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import type { TransportKind } from './index.ts';
import type { Programs } from './programs.fixture.ts';
import type { Commands } from './rank.fixture.ts';

type Calls = Commands & Programs;
export type Rank = ReturnType<typeof startRank>;

export const job = { attempt: 3, secret: 'the secret of the job' };
export const until = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 45_000, interval: 10 });

let folder: string;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'wavemark-transport-'));
  const entry = fileURLToPath(new URL('rank.fixture.ts', import.meta.url));
  await build({
    entryPoints: { 'with-koffi/rank': entry, 'without-koffi/rank': entry },
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    conditions: ['source'],
    external: ['koffi'],
  });
  mkdirSync(join(folder, 'with-koffi/node_modules'));
  symlinkSync(dirname(createRequire(import.meta.url).resolve('koffi')), join(folder, 'with-koffi/node_modules/koffi'));
});

afterAll(() => rmSync(folder, { recursive: true }));

/** A rank process, which ends with the test. */
export function startRank(install: 'with-koffi' | 'without-koffi' = 'with-koffi') {
  const child = fork(join(folder, install, 'rank.mjs'), { execArgv: [], env: {} });
  const exited = once(child, 'exit');
  const pending: PromiseWithCallbacks[] = [];
  const broken: { peer: number; reason: string }[] = [];
  child.on('message', (message: { id: number; value?: unknown; error?: string; broken?: (typeof broken)[0] }) => {
    if (message.broken) broken.push(message.broken);
    else if (message.error === undefined) pending[message.id].resolve(message.value);
    else pending[message.id].reject(new Error(message.error));
  });
  child.on('exit', (code, signal) => {
    if (!child.killed) for (const { reject } of pending) reject(new Error(`the rank ended with ${code ?? signal}`));
  });
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  const call = <Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>) =>
    new Promise((resolve, reject) => child.send({ id: pending.push({ resolve, reject }) - 1, name, args })) as Promise<
      Awaited<ReturnType<Calls[Name]>>
    >;
  return { call, broken, kill };
}

interface PromiseWithCallbacks {
  resolve: (value: unknown) => void;
  reject: (error: Error) => void;
}

export function openAll(kind: TransportKind, ranks: Rank[], attempt = job.attempt) {
  return Promise.all(ranks.map(({ call }, rank) => call('open', { ...job, kind, rank, size: ranks.length, attempt })));
}

export async function startAttempt(kind: TransportKind, ranks: Rank[], attempt?: number) {
  const addresses = await openAll(kind, ranks, attempt);
  await Promise.all(ranks.map(({ call }) => call('start', addresses)));
  return ranks;
}

export function startJob(kind: TransportKind, size: number) {
  return startAttempt(
    kind,
    Array.from({ length: size }, () => startRank()),
  );
}
