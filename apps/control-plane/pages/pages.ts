import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { NotFoundException } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { API_PREFIX, PAGES_ROUTE } from '../auth/policy.ts';

const DOCS_PATH = '/api/docs';
const TYPE_BY_EXTENSION: Record<string, string | undefined> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff': 'font/woff',
  '.woff2': 'font/woff2',
};
/** No part begins with a dot, so it cannot lead out of the directory. */
const FILE_PATH = /^(\/assets|\/api\/docs)?\/[\w-][\w.-]*$/;

/** The file under `dist` for an address. Any that names no file is one of the dashboard's own views. */
function fileFor(path: string): string | undefined {
  if (path === DOCS_PATH || path === `${DOCS_PATH}/`) return 'api-docs/index.html';
  if (FILE_PATH.test(path) && TYPE_BY_EXTENSION[extname(path)]) {
    return path.startsWith(`${DOCS_PATH}/`) ? `api-docs${path.slice(DOCS_PATH.length)}` : `dashboard${path}`;
  }
  return /^\/(api|assets)(\/|$)/.test(path) ? undefined : 'dashboard/index.html';
}

async function sendPage({ url }: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
  const [path] = url.split('?');
  const file = fileFor(path);
  const dist = join(dirname(createRequire(import.meta.url).resolve('#package')), 'dist');
  const content = file && (await readFile(join(dist, file)).catch((): undefined => undefined));
  if (!content) throw new NotFoundException(`Nothing is at ${path}.`);
  // Their names hold a hash of their content.
  if (path.startsWith('/assets/')) reply.header('cache-control', 'max-age=31536000, immutable');
  return reply.type(TYPE_BY_EXTENSION[extname(file)]!).send(content);
}

/** Serves the dashboard and the page that shows the API. They hold no data, so they need no token. */
export function servePages(fastify: FastifyInstance): void {
  fastify.get(PAGES_ROUTE, sendPage);
  // An unknown call is no page, and needs a token like any other.
  fastify.get(`${API_PREFIX}/*`, sendPage);
}
