import { z } from 'zod';

export const countSchema = z.number().int().nonnegative();

export const tagSchema = z.union([countSchema, z.string()]);
export type Tag = z.infer<typeof tagSchema>;

/** Bytes in the chunk store: the chunks' names, in order. */
export const manifestSchema = z.object({ byteLength: countSchema, chunks: z.array(z.string()) });
export type Manifest = z.infer<typeof manifestSchema>;

/** A rank's late messages and journal. A small log travels as base64 and lives in its row. */
export const storedLogSchema = z.union([z.object({ inline: z.string() }), z.object({ manifest: manifestSchema })]);
export type StoredLog = z.infer<typeof storedLogSchema>;

export const loggedMessageSchema = z.object({
  source: countSchema,
  destination: countSchema,
  /** For a message of a collective or a phase, the name of the call. */
  tag: tagSchema,
  sequence: countSchema,
  byteLength: countSchema,
  preview: z.string(),
});
export type LoggedMessage = z.infer<typeof loggedMessageSchema>;

/**
 * `unwarned`: the warning is on its way. `warned`: the ranks are agreeing on a step. `saving`: heading for the safe
 * point. `logging`: saved, waiting for other ranks and their markers. `storing`: writing. `done`: durable.
 */
export const warnStageSchema = z.enum(['unwarned', 'warned', 'saving', 'logging', 'storing', 'done']);
export type WarnStage = z.infer<typeof warnStageSchema>;

export const warnStateSchema = z.object({
  rank: countSchema,
  stage: warnStageSchema,
  /** Milliseconds from the opening of the wave to each stage reached. */
  reachedMs: z.partialRecord(warnStageSchema, z.number()),
  /** The step at which the rank saved. */
  step: countSchema.nullable(),
  markersFrom: z.array(countSchema),
  markersAwaited: z.array(countSchema),
  pauseMs: z.number(),
  stateBytes: countSchema,
  storedBytes: countSchema,
  loggedMessages: countSchema,
  earlyMessages: countSchema,
});
export type WarnState = z.infer<typeof warnStateSchema>;

/** What one rank needs in order to go on from a wave. */
export interface RankSnapshot {
  readonly image: Manifest;
  readonly log: StoredLog | null;
  /** How many values the rank had emitted when it saved. */
  readonly outputCount: number;
}
