import { z } from 'zod';
import { roleSchema } from './resources.ts';
import { countSchema as count } from './waves.ts';

const MOST_RANKS = 1024;
const MOST_KEPT_WAVES = 10_000;
const LONGEST_NAME = 100;
const LONGEST_PATH = 4096;

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Milliseconds for a duration such as `200ms` or `1.5h`, and NaN for any other text. */
export function parseDurationMs(text: string): number {
  const [, amount, unit] = /^(\d{1,9}(?:\.\d+)?)(ms|s|m|h)$/.exec(text) ?? [];
  return Number(amount) * UNIT_MS[unit];
}

export function wholeNumber(least: number, most: number): z.ZodInt {
  return z.int(`must be a whole number from ${least} to ${most}`).min(least).max(most);
}

const systemText = z.string('must be a string').refine((text): boolean => !text.includes('\0'), 'must not hold NUL');
const path = systemText.min(1, 'must not be empty').max(LONGEST_PATH);
const ranks = wholeNumber(1, MOST_RANKS);
const args = z.record(z.string(), z.unknown()).default({}).describe("JSON values, each of its default's type.");
const argText = z.record(z.string(), z.string()).default({}).describe('Arguments as typed on a command line.');

export const jobRequestSchema = z.strictObject({
  program: path.describe('A file on the server.'),
  ranks,
  args,
  argText,
  seed: wholeNumber(0, Number.MAX_SAFE_INTEGER).optional(),
  name: z
    .string()
    .regex(new RegExp(`^\\P{Cc}{1,${LONGEST_NAME}}$`, 'u'), `must be 1 to ${LONGEST_NAME} printable characters`)
    .optional(),
  env: z.record(z.string().regex(/^[^=\0]+$/), systemText).default({}),
  cwd: path.optional().describe("The ranks' working directory, and the base of a relative `program`."),
  protocol: z
    .enum(['waves', 'none'], {
      error: ({ input }): string =>
        `${input === 'logging' ? '"logging" is not available in this version; it ' : ''}must be "waves" or "none"`,
    })
    .default('waves'),
  transport: z.enum(['auto', 'shm', 'tcp'], 'must be "auto", "shm" or "tcp"').default('auto'),
  every: z
    .string()
    .refine(
      (text): boolean => text === 'off' || text === 'auto' || parseDurationMs(text) >= 1,
      'must be "off", "auto", or a duration of at least 1ms, such as 200ms, 30s, 5m or 1h',
    )
    .default('30s')
    .describe('The time between waves, such as `200ms` or `5m`; `auto`; or `off`.'),
  keep: wholeNumber(1, MOST_KEPT_WAVES).default(5),
});
export type JobRequest = z.input<typeof jobRequestSchema>;
export type ValidJobRequest = z.output<typeof jobRequestSchema>;

export const restartRequestSchema = z.strictObject({
  wave: z.int('must be the number of a wave').positive(),
  ranks: ranks.optional(),
  args,
  argText,
  program: path.optional(),
});
export type RestartRequest = z.input<typeof restartRequestSchema>;
export type ValidRestartRequest = z.output<typeof restartRequestSchema>;

/** `now` skips the last wave. */
export const suspendRequestSchema = z.strictObject({ now: z.boolean().default(false) }).prefault({});
export type SuspendRequest = z.output<typeof suspendRequestSchema>;

export const jobChangeSchema = z.strictObject({ printedOutput: count });
export type JobChange = z.output<typeof jobChangeSchema>;

export const waveChangeSchema = z.strictObject({ pinned: z.boolean() });
export type WaveChange = z.output<typeof waveChangeSchema>;

export const ticketRequestSchema = z.strictObject({ role: roleSchema });
export type TicketRequest = z.output<typeof ticketRequestSchema>;

export const signInRequestSchema = z.strictObject({ ticket: z.string() });
export type SignInRequest = z.output<typeof signInRequestSchema>;
