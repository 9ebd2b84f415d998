import type { Role } from '#libs/contracts';

export const API_PREFIX = '/api/v1';
export const UNPREFIXED = ['healthz', 'metrics', 'openapi.json'];
/** The route that serves the dashboard's files, and its page for every address that is no other route's. */
export const PAGES_ROUTE = '/*';

const OPEN_ROUTES = new Set(['/healthz', `${API_PREFIX}/sign-in`, PAGES_ROUTE]);
const OPERATOR_READS = new Set([`${API_PREFIX}/viewer-token`]);

/** The least that a call needs. `route` is the pattern that matched, never the address as it was spelled. */
export function roleNeeded(method: string, route: string | undefined): Role | 'anyone' {
  if (OPEN_ROUTES.has(route!)) return 'anyone';
  return (method === 'GET' || method === 'HEAD') && !OPERATOR_READS.has(route!) ? 'viewer' : 'operator';
}
