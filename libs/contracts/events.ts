import { z } from 'zod';
import { jobStatusSchema, waveStatusSchema } from './resources.ts';
import { countSchema as count } from './waves.ts';

export const serverEventSchema = z.lazy(() => {
  const job = z.string();
  return z.union([
    z.object({ type: z.literal('job'), job, status: jobStatusSchema }),
    z.object({ type: z.literal('wave'), job, wave: count, status: waveStatusSchema }),
    z.object({ type: z.literal('attempt'), job, attempt: count }),
    z.object({ type: z.enum(['output', 'logs', 'deleted']), job }),
    z.object({ type: z.literal('warn'), job, wave: count }).describe("The open wave's warn states have changed."),
    z.object({ type: z.literal('ranks'), job }).describe('Progress, ranks, samples and traffic have moved on.'),
    z.object({ type: z.literal('ping'), atMs: z.number() }).describe("A sign of life, with the server's time."),
    z.object({ type: z.literal('reset') }).describe('Events were missed, so read everything again.'),
  ]);
});
export type ServerEvent = z.infer<typeof serverEventSchema>;

/** Says what has changed, once a read would show it. */
export type JobEvent = Extract<ServerEvent, { job: string }>;
