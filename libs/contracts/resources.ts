// Schemas of answers are lazy: only the OpenAPI document and tests need them, so start-up does not build them.
import { z } from 'zod';
import { countSchema as count, loggedMessageSchema, warnStateSchema } from './waves.ts';

export const jobStatusSchema = z.enum([
  'starting',
  'running',
  'recovering',
  'suspended',
  'succeeded',
  'failed',
  'cancelled',
]);
export type JobStatus = z.infer<typeof jobStatusSchema>;

export const waveStatusSchema = z.enum(['running', 'committed', 'abandoned', 'damaged', 'expired']);
export type WaveStatus = z.infer<typeof waveStatusSchema>;

export const roleSchema = z.enum(['operator', 'viewer']);
export type Role = z.infer<typeof roleSchema>;

export const streamSchema = z.enum(['stdout', 'stderr']);

export const pulseSchema = z.lazy(() =>
  z.object({
    step: count.nullable().describe('The highest step of any rank.'),
    stepAtMs: z.number().nullable().describe('When that step was reported.'),
    progress: z.number().nullable().describe('From 0 to 1: the mean over the ranks that report it.'),
    gauges: z.record(z.string(), z.number()).describe('Each from the lowest rank that reports it.'),
    workedMs: z.number().describe('The running time that led to the present state. A rollback takes it back.'),
  }),
);
/** What a job's ranks last said of themselves, taken together. */
export type Pulse = z.infer<typeof pulseSchema>;

export const jobSchema = z.lazy(() =>
  z.object({
    id: z.string(),
    name: z.string(),
    status: jobStatusSchema,
    size: count.describe('The number of ranks.'),
    program: z.string(),
    args: z.unknown(),
    seed: count,
    cwd: z.string(),
    envNames: z.array(z.string()).describe('No call gives their values.'),
    protocol: z.enum(['waves', 'none']),
    transport: z.enum(['auto', 'shm', 'tcp']),
    every: z.string(),
    keep: count,
    branch: count,
    attempt: count.describe("The newest attempt's number, or 0 before the first."),
    recoveries: count.describe('How many attempts followed a failure.'),
    ...pulseSchema.unwrap().shape,
    stepsPerSecond: z.number().nullable().describe('Over the last few seconds. Null unless it is running.'),
    remainingMs: z.number().nullable().describe('From the pace of `progress`. Null unless that is rising.'),
    stragglers: z.array(count).describe('The ranks that hold the others up.'),
    actions: z.array(z.enum(['wave', 'suspend', 'resume', 'cancel', 'delete'])).describe('What its status allows.'),
    safety: z
      .object({
        verdict: z.enum(['safe', 'noWave', 'overdue', 'failing', 'unprotected', 'finished']),
        reason: z.string(),
      })
      .describe('Whether waves protect its work.'),
    atRisk: z
      .object({ steps: count, ms: z.number() })
      .nullable()
      .describe('The work that a crash now would undo. Null once the job has stopped.'),
    timeLost: z.object({
      wavesMs: z.number().describe('The sum of the pauses of committed waves.'),
      failuresMs: z.number().describe('The work that failures undid, and the time that recoveries took.'),
    }),
    lastWave: count.nullable().describe('The newest committed wave, on any branch.'),
    openWave: count.nullable().describe('The wave that is being taken.'),
    head: z
      .object({ wave: count, step: count, committedAtMs: z.number(), ageMs: z.number() })
      .nullable()
      .describe('The wave that a recovery or a resume would go back to.'),
    waveIntervalMs: z.number().nullable().describe('The time to expect between waves. Null if none are scheduled.'),
    printedOutput: count.describe('The id of the last output that a foreground command has printed.'),
    lastOutput: count.describe('The id of the newest output value, or 0.'),
    lastLogLine: count.describe('The id of the newest log line, or 0.'),
    createdAtMs: z.number(),
    endedAtMs: z.number().nullable(),
    result: z.unknown().describe('Null until the job succeeds.'),
    error: z.string().nullable(),
  }),
);
export type Job = z.infer<typeof jobSchema>;

export const startedJobSchema = z.lazy(() => jobSchema.unwrap().extend({ warnings: z.array(z.string()) }));
/** The answer to a call that may have bundled a program. */
export type StartedJob = z.infer<typeof startedJobSchema>;

export const rankSchema = z.lazy(() =>
  z.object({
    rank: count,
    status: z.enum(['starting', 'replaying', 'running', 'finishing', 'stopped']),
    host: z.string().nullable().describe("Its agent's name."),
    pid: count.nullable(),
    step: count.nullable(),
    restores: count.describe('How often a failure has sent the rank back. Resumes and restarts do not count.'),
    waitingFor: z.string().nullable(),
    progress: z.number().nullable(),
    gauges: z.record(z.string(), z.number()),
    memoryBytes: count.nullable(),
    stepsPerSecond: z.number().nullable().describe('Over the last few seconds.'),
    computingMs: z.number().describe('In this attempt.'),
    waitingMs: z.number().describe('The time in this attempt in which it could only wait for other ranks.'),
    waitingShare: z.number().nullable().describe('From 0 to 1, over the last few seconds.'),
    straggler: z.boolean(),
    silentMs: z.number().nullable().describe('Since its last heartbeat. A live rank sends four a second.'),
    sentMessages: count.describe('In this attempt.'),
    sentBytes: count.describe('In this attempt.'),
  }),
);
export type Rank = z.infer<typeof rankSchema>;

export const waveSchema = z.lazy(() =>
  z.object({
    wave: count,
    parent: count.nullable(),
    branch: count,
    attempt: count,
    status: waveStatusSchema,
    reason: z.string().nullable().describe('Why it was abandoned or is damaged.'),
    exact: z.boolean().nullable().describe('An exact wave can go on with other code or arguments.'),
    pinned: z.boolean(),
    openedAtMs: z.number(),
    durationMs: z.number().nullable(),
    step: count.nullable().describe('The highest step at which a rank saved.'),
    pauseMs: z.number().nullable().describe('The longest pause of any rank.'),
    stateBytes: count.nullable(),
    storedBytes: count.nullable().describe('What it added to the store.'),
    loggedMessages: count.nullable(),
  }),
);
/** Measures are null until the wave commits. */
export type Wave = z.infer<typeof waveSchema>;

export const waveDetailSchema = z.lazy(() =>
  waveSchema.unwrap().extend({
    ranks: z.array(warnStateSchema).describe('Empty before the warning, and for old waves that hold no state.'),
    waitingFor: z
      .object({ ranks: z.array(count), reason: z.string() })
      .nullable()
      .describe('Whom an open wave waits for, and a sentence that says for what.'),
  }),
);
export type WaveDetail = z.infer<typeof waveDetailSchema>;

export const messageSchema = z.lazy(() =>
  loggedMessageSchema.extend({ preview: z.string().nullable().describe('Null for a viewer.') }),
);
/** An entry in a wave's message log. */
export type Message = z.infer<typeof messageSchema>;

export const attemptSchema = z.lazy(() =>
  z.object({
    attempt: count,
    branch: count,
    cause: z.enum(['start', 'resume', 'restart', 'recovery']),
    fromWave: count.nullable(),
    status: jobStatusSchema.exclude(['recovering']),
    reason: z.string().nullable().describe('Why it failed or was stopped.'),
    startedAtMs: z.number(),
    runningAtMs: z.number().nullable().describe('When every rank was past `init` or its restore.'),
    endedAtMs: z.number().nullable(),
    recoveryMs: z.number().nullable().describe('For a recovery: from the known failure to `runningAtMs`.'),
    undoneMs: z.number().nullable().describe('For a recovery: the running time that the failure undid.'),
  }),
);
export type Attempt = z.infer<typeof attemptSchema>;

export const outputSchema = z.lazy(() =>
  z.object({
    id: count.describe("Rises through a job's output, and serves as a cursor."),
    rank: count,
    attempt: count.describe('The attempt that released it.'),
    value: z.unknown(),
  }),
);
export type Output<Value = unknown> = Omit<z.infer<typeof outputSchema>, 'value'> & { value: Value };

export const logLineSchema = z.lazy(() =>
  z.object({
    id: count.describe("Counts a job's lines from 1, and serves as a cursor."),
    rank: count,
    attempt: count,
    stream: streamSchema,
    atMs: z.number(),
    line: z.string(),
  }),
);
export type LogLine = z.infer<typeof logLineSchema>;

export const clusterNodeSchema = z.lazy(() =>
  z.object({ name: z.string(), status: z.literal('connected'), slots: count, used: count }),
);
export type ClusterNode = z.infer<typeof clusterNodeSchema>;

export const pageSchema = z.lazy(() =>
  z.object({ items: z.array(z.unknown()), next: z.string().nullable().describe('The `cursor` of the next page.') }),
);

/** Part of a list. */
export interface Page<Item> {
  readonly items: Item[];
  /** The `cursor` of the next page, or null after the last. */
  readonly next: string | null;
}

export const problemSchema = z.lazy(() =>
  z.object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    errors: z
      .array(z.object({ field: z.string(), message: z.string() }))
      .optional()
      .describe('The fields of the request that were refused.'),
  }),
);
/** RFC 9457. */
export type Problem = z.infer<typeof problemSchema>;
