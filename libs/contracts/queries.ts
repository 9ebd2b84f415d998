// Lazy, so that start-up builds none that it does not use.
import { z } from 'zod';
import { wholeNumber } from './requests.ts';
import { jobStatusSchema, streamSchema, waveStatusSchema } from './resources.ts';

const LARGEST_PAGE = 10_000;
const DEFAULT_PAGE = 100;
const LONGEST_SEARCH = 200;
const MOST_SPANS = 1000;
export const FINEST_TRAFFIC_SIDE = 256;

function fromQuery(schema: z.ZodNumber): z.ZodType<number, string> {
  return z
    .string()
    .transform((text): number => (/^\d+$/.test(text) ? Number(text) : NaN))
    .pipe(schema);
}

const ordinal = fromQuery(z.int('must be a whole number')).optional();
const order = z.enum(['asc', 'desc']).default('asc').describe('`desc` is newest first.');

export const waveNumberSchema = fromQuery(z.int('must be the number of a wave'));

export const pageQuerySchema = z.lazy(() =>
  z.strictObject({
    cursor: fromQuery(z.int('must be the "next" of an earlier page')).optional(),
    limit: fromQuery(wholeNumber(1, LARGEST_PAGE)).default(DEFAULT_PAGE),
  }),
);
export type PageQuery = z.output<typeof pageQuerySchema>;

export const orderedQuerySchema = z.lazy(() => pageQuerySchema.unwrap().extend({ order }));
export type OrderedQuery = z.output<typeof orderedQuerySchema>;

export const jobsQuerySchema = z.lazy(() => pageQuerySchema.unwrap().extend({ status: jobStatusSchema.optional() }));
export type JobsQuery = z.output<typeof jobsQuerySchema>;

export const wavesQuerySchema = z.lazy(() =>
  orderedQuerySchema.unwrap().extend({ status: waveStatusSchema.optional() }),
);
export type WavesQuery = z.output<typeof wavesQuerySchema>;

export const messagesQuerySchema = z.lazy(() =>
  pageQuerySchema.unwrap().extend({
    source: ordinal,
    destination: ordinal,
    tag: z.string().optional().describe('`7` matches both the number and the string.'),
  }),
);
export type MessagesQuery = z.output<typeof messagesQuerySchema>;

export const outputFilterSchema = z.lazy(() =>
  z.strictObject({
    rank: ordinal,
    attempt: ordinal,
    search: z
      .string()
      .regex(new RegExp(`^[^\\0]{0,${LONGEST_SEARCH}}$`), `must be at most ${LONGEST_SEARCH} characters, and no NUL`)
      .optional()
      .describe('Plain text to look for. The case of ASCII letters is ignored.'),
  }),
);
export type OutputFilter = z.output<typeof outputFilterSchema>;

export const outputQuerySchema = z.lazy(() =>
  orderedQuerySchema.unwrap().extend({
    ...outputFilterSchema.unwrap().shape,
    values: z
      .enum(['json', 'text'])
      .default('json')
      .describe('With `text`, each value is a string that holds its JSON.'),
  }),
);
export type OutputQuery = z.output<typeof outputQuerySchema>;

export const logFilterSchema = z.lazy(() => outputFilterSchema.unwrap().extend({ stream: streamSchema.optional() }));
export type LogFilter = z.output<typeof logFilterSchema>;

export const logsQuerySchema = z.lazy(() => orderedQuerySchema.unwrap().extend(logFilterSchema.unwrap().shape));
export type LogsQuery = z.output<typeof logsQuerySchema>;

export const timelineQuerySchema = z.lazy(() =>
  z.strictObject({
    from: ordinal.describe('The first wave. Default: 1.'),
    to: ordinal.describe('The last wave. Default: the newest.'),
    spans: fromQuery(wholeNumber(1, MOST_SPANS)).default(200).describe('Each branch may add one more.'),
  }),
);
export type TimelineQuery = z.output<typeof timelineQuerySchema>;

export const trafficQuerySchema = z.lazy(() =>
  z.strictObject({
    side: fromQuery(wholeNumber(1, FINEST_TRAFFIC_SIDE)).default(64).describe('The most rows and columns to give.'),
  }),
);
export type TrafficQuery = z.output<typeof trafficQuerySchema>;

export const eventsQuerySchema = z.lazy(() => z.strictObject({ job: z.string().optional() }));
export type EventsQuery = z.output<typeof eventsQuerySchema>;
