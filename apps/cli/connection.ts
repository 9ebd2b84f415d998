import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, Client, ConnectionError, type Session } from '#libs/client';
import type { Ownership, ProgramRequest } from '#libs/contracts';
import { type Embedded, embed } from './embed.ts';
import { exchange } from './exchange.ts';
import { UsageError } from './exit.ts';
import type { GlobalOptions } from './options.ts';

/** How long to wait for a control plane that holds the data directory and is starting or stopping. */
const OWNER_PATIENCE_MS = 30_000;
const RETRY_MS = 50;

export interface Connection {
  readonly client: Client;
  /** A viewer has none. */
  readonly session: Session | undefined;
}

/** To submit a program, to `run` a job that exists, or to `manage` jobs without starting ranks. */
export type Purpose = { readonly code: ProgramRequest; readonly ranks: number } | 'run' | 'manage';

type Held = Connection & { readonly gone: Promise<unknown> | undefined };

function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function hasJobs({ server, dataDir }: GlobalOptions): boolean {
  return server !== undefined || existsSync(join(dataDir, 'wavemark.db'));
}

export function clientFor(url: string, dataDirectory: string): Client {
  const token = process.env.WAVEMARK_TOKEN || readIfPresent(join(dataDirectory, 'token'))?.trim();
  return new Client(url, token ?? '', exchange);
}

async function open(url: string, dataDirectory: string, embedded?: Embedded): Promise<Held> {
  const client = clientFor(url, dataDirectory);
  const session = await client.openSession().catch((error: unknown): undefined => {
    if (!(error instanceof ApiError && error.problem.status === 403)) throw error;
  });
  return { client, session, gone: embedded?.exited ?? session?.closed };
}

function readOwnership(dataDirectory: string): Ownership | undefined {
  const text = readIfPresent(join(dataDirectory, 'control-plane.json'));
  return text ? (JSON.parse(text) as Ownership) : undefined;
}

/** The data directory's token is for its own control plane, and is never shown to another server. */
function checkServer(server: string, dataDirectory: string): string {
  const addressOf = (url: string): string => new URL(url).host.replace(/^localhost(?=:|$)/, '127.0.0.1');
  const owner = readOwnership(dataDirectory);
  if (process.env.WAVEMARK_TOKEN || (owner && addressOf(owner.url) === addressOf(server))) return server;
  throw new UsageError(`${server} is not the control plane of ${dataDirectory}, so give its token in WAVEMARK_TOKEN.`);
}

/** Undefined when the directory has no owner, or one that is on its way out. */
async function joinOwner(dataDirectory: string): Promise<Held | undefined> {
  try {
    const owner = readOwnership(dataDirectory);
    const isThere = owner && (await Client.instanceAt(owner.url, exchange)) === owner.instance;
    return isThere ? await open(owner.url, dataDirectory) : undefined;
  } catch (error) {
    if (error instanceof ApiError && error.problem.status !== 503) throw error;
    return undefined;
  }
}

async function connect(options: GlobalOptions, purpose: Purpose): Promise<Held> {
  const dataDirectory = resolve(options.dataDir);
  if (options.server !== undefined) return open(checkServer(options.server, dataDirectory), dataDirectory);
  const expected = typeof purpose === 'string' ? undefined : purpose;
  if (!expected && !hasJobs(options)) {
    throw new UsageError(`There are no jobs in ${dataDirectory}. Name the data directory with --data-dir.`);
  }
  const deadlineMs = Date.now() + OWNER_PATIENCE_MS;
  for (;;) {
    const joined = await joinOwner(dataDirectory);
    if (joined) return joined;
    const embedded = await embed({
      dataDirectory,
      host: '127.0.0.1',
      port: options.port ?? null,
      allowedHosts: [],
      embedded: true,
      logLevel: 'warn',
      localAgent: purpose === 'manage' ? 'whenNeeded' : 'now',
      expected: expected?.code,
      expectedRanks: expected?.ranks,
    });
    const { child, outcome } = embedded;
    if (outcome.type === 'listening') {
      return open(outcome.url, dataDirectory, embedded).finally((): unknown => child.connected && child.disconnect());
    }
    await embedded.exited;
    if (outcome.type === 'refused') throw new Error(outcome.message);
    if (Date.now() > deadlineMs) throw new ConnectionError(`${outcome.message} It does not answer from here.`);
    await sleep(RETRY_MS);
  }
}

/**
 * Runs `task` against the given server, the data directory's owner, or else a control plane started for it.
 * Resolves to whether the control plane has then stopped.
 */
export async function withControlPlane(
  options: GlobalOptions,
  purpose: Purpose,
  task: (connection: Connection) => Promise<void>,
): Promise<boolean> {
  const connection = await connect(options, purpose);
  let stopping: boolean | undefined;
  try {
    await task(connection);
  } finally {
    // The last command out leaves no process behind.
    stopping = await connection.session?.end().catch((): boolean => false);
    if (stopping) await connection.gone;
  }
  return stopping ?? false;
}
