import 'reflect-metadata';
import type { AddressInfo } from 'node:net';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { LaunchOptions } from '#libs/contracts';
import { AppModule, type Foundation } from './app.module.ts';
import { Gate } from './auth/gate.ts';
import { API_PREFIX, UNPREFIXED } from './auth/policy.ts';
import { addHooks } from './http/hooks.ts';
import { toJsonText } from './http/json.ts';
import { ProblemFilter, requestValidation, sendProblem } from './http/problems.ts';
import { log, logFailure } from './log.ts';
import { Metrics } from './metrics/metrics.ts';
import { servePages } from './pages/pages.ts';
import { Lifetime } from './sessions/lifetime.ts';

const DEFAULT_PORT = 7420;
const LARGEST_BODY_BYTES = 2 ** 20;
/** How long a client may take to send its request. */
const REQUEST_PATIENCE_MS = 60_000;

/** Requests are checked with zod, so Fastify's own compilers, which are slow to load, stay out. */
function noSchemas(): never {
  throw new Error('No route has a Fastify schema.');
}

/** Starts the REST API and gives its URL. */
export async function serve(foundation: Foundation): Promise<string> {
  const { options, directory, database } = foundation;
  const orphansSuspended = database.write('suspendOrphans', Date.now());
  const adapter = new FastifyAdapter({
    bodyLimit: LARGEST_BODY_BYTES,
    requestTimeout: REQUEST_PATIENCE_MS,
    // Room for a job's name in percent-encoding.
    routerOptions: { maxParamLength: 1200 },
    frameworkErrors: (error: Error, _: unknown, reply: FastifyReply): void => sendProblem(error, reply),
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
    skipMiddie: true,
  });
  const app = await NestFactory.create<NestFastifyApplication>(AppModule.on(foundation), adapter, {
    logger: { log(): void {}, warn(): void {}, error: (error: unknown): void => logFailure('Nest failed', error) },
    abortOnError: false,
    bodyParser: false,
  });
  const fastify: FastifyInstance = adapter.getInstance();
  addHooks(fastify, app.get(Gate), app.get(Metrics));
  servePages(fastify);
  useJson(fastify);
  app.setGlobalPrefix(API_PREFIX, { exclude: UNPREFIXED });
  app.useGlobalPipes(requestValidation);
  app.useGlobalFilters(new ProblemFilter());
  await app.init();
  await orphansSuspended;

  const url = await listen(fastify, options);
  directory.announce(url);
  log('info', 'listening', { url, dataDirectory: options.dataDirectory, pid: process.pid });
  app.get(Lifetime).begin();
  return url;
}

function useJson(fastify: FastifyInstance): void {
  const parse = fastify.getDefaultJsonParser('error', 'ignore');
  fastify.removeAllContentTypeParsers();
  // Many clients name a content type on calls that have no body.
  fastify.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done): void => {
    if (body === '') done(null);
    else void parse(request, body, done);
  });
  fastify.setReplySerializer(toJsonText);
}

async function listen(fastify: FastifyInstance, options: LaunchOptions): Promise<string> {
  const { host, port, embedded } = options;
  try {
    await fastify.listen({ host, port: port ?? DEFAULT_PORT });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    if (embedded && port === null) return listen(fastify, { ...options, port: 0 });
    const advice = 'Choose another with --port, or any free one with --port 0.';
    throw new Error(`Port ${port ?? DEFAULT_PORT} is in use. ${advice}`, { cause: error });
  }
  const bound = fastify.server.address() as AddressInfo;
  // A name stays a name, for only that passes the check of the Host header.
  const address = { '0.0.0.0': '127.0.0.1', '::': '::1' }[bound.address] ?? host;
  return `http://${address.includes(':') ? `[${address}]` : address}:${bound.port}`;
}
