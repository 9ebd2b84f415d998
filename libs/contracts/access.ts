import { z } from 'zod';
import { roleSchema } from './resources.ts';

export const identitySchema = z.lazy(() => z.object({ role: roleSchema, version: z.string() }));
/** What the caller's token allows, and the server's release. */
export type Identity = z.infer<typeof identitySchema>;

export const ticketSchema = z.lazy(() => z.object({ ticket: z.string(), expiresAtMs: z.number() }));
/** Signs one browser in, once. */
export type Ticket = z.infer<typeof ticketSchema>;

export const grantSchema = z.lazy(() =>
  z.object({ token: z.string(), role: roleSchema, expiresAtMs: z.number().nullable() }),
);
/** A bearer token. */
export type Grant = z.infer<typeof grantSchema>;

export const healthSchema = z.lazy(() => z.object({ status: z.literal('ok'), instance: z.string() }));
export type Health = z.infer<typeof healthSchema>;

export const sessionEndSchema = z.lazy(() => z.object({ stopping: z.boolean() }));
export type SessionEnd = z.infer<typeof sessionEndSchema>;
