// Answers that sum up many records.
import { z } from 'zod';
import { countSchema as count } from './waves.ts';

export const sampleSchema = z.lazy(() =>
  z.object({
    atMs: z.number(),
    attempt: count,
    step: count,
    progress: z.number().nullable(),
    stepsPerSecond: z.number().nullable(),
    gauges: z.record(z.string(), z.number()),
  }),
);
/** A job at one moment. */
export type Sample = z.infer<typeof sampleSchema>;

export const trafficSchema = z.lazy(() =>
  z.object({
    ranksPerCell: count.describe('Row or column i stands for this many ranks, from rank i times this on.'),
    messages: z.array(z.array(count)).describe('By source and then by destination.'),
    bytes: z.array(z.array(count)),
  }),
);
/** Who has sent how much to whom in the newest attempt. */
export type Traffic = z.infer<typeof trafficSchema>;

export const waveSpanSchema = z.lazy(() =>
  z.object({
    branch: count,
    firstWave: count,
    lastWave: count,
    firstOpenedAtMs: z.number(),
    lastOpenedAtMs: z.number(),
    running: count,
    committed: count,
    abandoned: count,
    damaged: count,
    expired: count,
    pinned: count,
    durationMs: z.number().nullable().describe('The longest.'),
    pauseMs: z.number().nullable().describe('The longest.'),
  }),
);
/** Consecutive waves of one branch, counted by status. */
export type WaveSpan = z.infer<typeof waveSpanSchema>;

export const timelineSchema = z.lazy(() =>
  z.object({
    lastWave: count.describe('The highest number that any wave has, or 0.'),
    wavesPerSpan: count,
    spans: z.array(waveSpanSchema),
    branches: z.array(
      z.object({
        branch: count,
        baseWave: count.nullable().describe('The wave that it grew from.'),
        firstWave: count.describe('The number that its first wave has, or will have.'),
      }),
    ),
  }),
);
export type Timeline = z.infer<typeof timelineSchema>;

export const restartPlanSchema = z.lazy(() =>
  z.object({
    wave: count,
    refusal: z.string().nullable().describe('Why a restart with the present code would be refused.'),
    effect: z
      .object({
        branch: count.describe('The branch that would begin.'),
        step: count.describe('The step that it would go on from.'),
        exact: z.boolean().describe('Whether other code or arguments may be given.'),
        inLine: z.boolean().describe('False for a wave of a branch that the job has left.'),
        stopsRun: z.boolean().describe('The job is live, and would be stopped with no last wave.'),
        dropsResult: z.boolean().describe('The job has a result, which would be removed.'),
        redoSteps: count.describe('How far the job now is past the wave.'),
        redoMs: z.number().describe('The running time that those steps took.'),
        laterWaves: count.describe('Committed waves that would be left behind. Pinned ones and branch tips stay.'),
        keptOutput: count.describe('The values that the new branch would begin with.'),
        droppedOutput: count.describe("The values that would no longer be part of the job's output."),
      })
      .nullable()
      .describe('Null for a wave that holds no state.'),
  }),
);
/** What a restart from a wave would do. */
export type RestartPlan = z.infer<typeof restartPlanSchema>;
