export { Client, type Session } from './client.ts';
export { ApiError, ConnectionError } from './errors.ts';
