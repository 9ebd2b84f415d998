import { z } from 'zod';
import { countSchema as count, loggedMessageSchema, manifestSchema, storedLogSchema } from './waves.ts';

/**
 * `threw`: the program's own error, worth another try. `fatal`: another try would end the same way.
 * `broken`: a channel or the Worker failed. `damaged`, `diverged`: the restored wave is of no use.
 */
const failureKindSchema = z.enum(['threw', 'fatal', 'broken', 'damaged', 'diverged']);
export type FailureKind = z.infer<typeof failureKindSchema>;

/** A rank that only a message can move: idle or done (`passive`), stuck in a hook, or past `finish`. */
const stillnessSchema = z.object({
  activity: z.enum(['passive', 'waiting', 'finished']),
  framesSent: count,
  framesArrived: count,
  step: count,
  /** The calls that a waiting rank is in, or the messages that a finished one never received. */
  detail: z.string().nullable(),
  /** What a restored rank still expects to happen as it did before. */
  replayOutstanding: z.string().nullable(),
});
export type Stillness = z.infer<typeof stillnessSchema>;

const heartbeatSchema = z.object({
  step: count,
  progress: z.number().nullable(),
  gauges: z.array(z.tuple([z.string(), z.number()])),
  waitingFor: z.string().nullable(),
  memoryBytes: count,
  /** Time in this attempt, and the part of it in which the rank could only wait for other ranks. */
  elapsedMs: z.number(),
  waitingMs: z.number(),
  /** What the rank has sent in this attempt. Most beats leave it out. */
  sentTo: z.array(z.tuple([count.describe('peer'), count.describe('messages'), count.describe('bytes')])).nullable(),
});
export type Heartbeat = z.infer<typeof heartbeatSchema>;

const waveReportSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('warned'), wave: count, step: count, stepping: z.boolean() }),
  z.object({
    type: z.literal('saved'),
    wave: count,
    step: count,
    /** Steps and handler turns so far: the measure of progress. */
    work: count,
    outputCount: count,
    markersTo: z.array(count),
    markersFrom: z.array(count),
    earlyMessages: count,
    pauseMs: z.number(),
    stateBytes: count,
  }),
  z.object({ type: z.literal('markers'), wave: count, markersFrom: z.array(count) }),
  z.object({
    type: z.literal('logged'),
    wave: count,
    markersFrom: z.array(count),
    messages: z.array(loggedMessageSchema),
  }),
  z.object({
    type: z.literal('stored'),
    wave: count,
    image: manifestSchema,
    log: storedLogSchema.nullable(),
    storedBytes: count,
  }),
  z.object({ type: z.literal('waveFailed'), wave: count, reason: z.string() }),
]);
export type WaveReport = z.infer<typeof waveReportSchema>;

/** What a rank tells the control plane. One rank's reports arrive in order. */
export const rankReportSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('listening'), address: z.string() }),
  /** Sent when `init` or the restore is over, and again when a replay has caught up. */
  z.object({ type: z.literal('running'), replaying: z.boolean() }),
  heartbeatSchema.extend({ type: z.literal('heartbeat') }),
  /** Emitted values as JSON text, following on from the rank's earlier ones. */
  z.object({ type: z.literal('output'), values: z.array(z.string()) }),
  z.object({ type: z.literal('result'), value: z.string() }),
  /** `round` names the roll call that this answers, if any. */
  stillnessSchema.extend({ type: z.literal('still'), round: count.nullable() }),
  z.object({ type: z.literal('failed'), kind: failureKindSchema, step: count, work: count, message: z.string() }),
  ...waveReportSchema.options,
]);
export type RankReport = z.infer<typeof rankReportSchema>;

const origin = z.object({ job: z.string(), rank: count, attempt: count });

export const agentMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), name: z.string(), slots: count }),
  /** The process that now holds the rank. */
  origin.extend({ type: z.literal('placed'), pid: count }),
  origin.extend({ type: z.literal('report'), report: rankReportSchema }),
  origin.extend({ type: z.literal('log'), stream: z.enum(['stdout', 'stderr']), lines: z.array(z.string()) }),
  /** Never sent for a process that the control plane released. */
  origin.extend({ type: z.literal('exited'), reason: z.string() }),
  /** Answers the `release` of a whole job: its processes are gone and their log lines have been sent. */
  z.object({ type: z.literal('released'), job: z.string() }),
]);
export type AgentMessage = z.infer<typeof agentMessageSchema>;
