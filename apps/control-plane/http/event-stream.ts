import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';

/** Often enough for a page to notice soon that its connection is stale. */
const KEEP_ALIVE_MS = 2000;

export const EVENT_STREAM = 'text/event-stream';

/** Turns a reply into a stream of server-sent events, on which `keepAlive` is called now and then. */
export function openEventStream(
  reply: FastifyReply,
  keepAlive: (stream: ServerResponse) => void,
  headers: Record<string, string> = {},
): ServerResponse {
  const stream = reply.hijack().raw;
  stream.writeHead(200, { 'content-type': EVENT_STREAM, 'x-accel-buffering': 'no', ...headers });
  stream.flushHeaders();
  const timer = setInterval(keepAlive, KEEP_ALIVE_MS, stream);
  return stream.once('close', (): void => clearInterval(timer));
}
