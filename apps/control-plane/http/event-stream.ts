import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';

/** Often enough for proxies and clients not to take the connection for dead. */
const KEEP_ALIVE_MS = 15_000;

/** Turns a reply into a stream of server-sent events. */
export function openEventStream(reply: FastifyReply, headers: Record<string, string> = {}): ServerResponse {
  const stream = reply.hijack().raw;
  stream.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store', ...headers });
  stream.flushHeaders();
  const timer = setInterval((): boolean => stream.write(':\n\n'), KEEP_ALIVE_MS);
  return stream.once('close', (): void => clearInterval(timer));
}
