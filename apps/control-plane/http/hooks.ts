import type { FastifyInstance } from 'fastify';
import { censor } from '../auth/censor.ts';
import type { Gate } from '../auth/gate.ts';
import { log } from '../log.ts';
import type { Metrics } from '../metrics/metrics.ts';

const SECURITY_HEADERS = Object.entries({
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; " +
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  'cache-control': 'no-store',
});

/** Hooks and not guards, so that they also cover unknown routes and come before any body is read. */
export function addHooks(fastify: FastifyInstance, gate: Gate, metrics: Metrics): void {
  fastify.decorateRequest('role');
  fastify.addHook('onRoute', ({ method, url }): void => log('debug', 'route', { method, route: url }));
  fastify.addHook('onRequest', async (request, reply): Promise<void> => {
    // On the raw response, so that event streams have them too.
    for (const [name, value] of SECURITY_HEADERS) reply.raw.setHeader(name, value);
    gate.admit(request);
  });
  fastify.addHook('preSerialization', async ({ role }, _, answer) => (role === 'viewer' ? censor(answer) : answer));
  fastify.addHook('onResponse', async ({ method, routeOptions, params, role, ip }, reply): Promise<void> => {
    const { statusCode: status, elapsedTime: durationMs } = reply;
    const route = routeOptions.url ?? 'unknown';
    metrics.noteRequest(method, route, status, durationMs);
    const changes = method !== 'GET' && method !== 'HEAD' && role === 'operator';
    const level = changes || status === 401 || status === 403 ? 'info' : 'debug';
    const { job } = (params ?? {}) as { job?: string };
    log(level, 'request', { method, route, job, status, role, address: ip, durationMs: Math.round(durationMs) });
  });
}
