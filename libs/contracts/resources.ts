import { z } from 'zod';
import type { JobSetup, ProtocolName } from './commands.ts';
import type { WarnState } from './waves.ts';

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

/** What a job's ranks last said of themselves, taken together. */
export interface Pulse {
  /** The highest step of any rank. */
  readonly step: number | null;
  /** When that step was reported. Two readings give a step rate. */
  readonly stepAtMs: number | null;
  /** From 0 to 1: the mean over the ranks that report it. */
  readonly progress: number | null;
  /** Each from the lowest rank that reports it. */
  readonly gauges: Record<string, number>;
}

export interface Job extends Pulse {
  readonly id: string;
  readonly name: string;
  readonly status: JobStatus;
  readonly size: number;
  readonly program: string;
  readonly args: unknown;
  readonly seed: number;
  readonly cwd: string;
  readonly envNames: string[];
  readonly protocol: ProtocolName;
  readonly transport: JobSetup['transport'];
  readonly every: string;
  readonly keep: number;
  readonly branch: number;
  /** The newest attempt's number, or 0 before the first. */
  readonly attempt: number;
  readonly recoveries: number;
  /** The newest committed wave, on any branch. */
  readonly lastWave: number | null;
  /** The wave that a recovery or a resume would go back to. */
  readonly head: { readonly wave: number; readonly step: number; readonly committedAtMs: number } | null;
  /** The id of the last output that a foreground command has printed. */
  readonly printedOutput: number;
  /** The id of the newest log line, or 0. */
  readonly lastLogLine: number;
  readonly createdAtMs: number;
  readonly endedAtMs: number | null;
  readonly result: unknown;
  readonly error: string | null;
}

/** The answer to a call that may have bundled a program. */
export interface StartedJob extends Job {
  readonly warnings: string[];
}

export interface Rank {
  readonly rank: number;
  readonly status: 'starting' | 'replaying' | 'running' | 'finishing' | 'stopped';
  readonly host: string | null;
  readonly pid: number | null;
  readonly step: number | null;
  /** How often the rank has gone back, to a wave or to the start. */
  readonly restores: number;
  readonly waitingFor: string | null;
  readonly progress: number | null;
  readonly gauges: Record<string, number>;
  readonly memoryBytes: number | null;
}

export type WaveStatus = 'running' | 'committed' | 'abandoned' | 'damaged' | 'expired';

/** Measures are null until the wave commits. */
export interface Wave {
  readonly wave: number;
  readonly parent: number | null;
  readonly branch: number;
  readonly attempt: number;
  readonly status: WaveStatus;
  /** Why it was abandoned or is damaged. */
  readonly reason: string | null;
  readonly exact: boolean | null;
  readonly pinned: boolean;
  readonly openedAtMs: number;
  readonly durationMs: number | null;
  /** The highest step at which a rank saved. */
  readonly step: number | null;
  /** The longest pause of any rank. */
  readonly pauseMs: number | null;
  readonly stateBytes: number | null;
  readonly storedBytes: number | null;
  readonly loggedMessages: number | null;
}

export interface WaveDetail extends Wave {
  readonly ranks: WarnState[];
}

export interface Attempt {
  readonly attempt: number;
  readonly branch: number;
  readonly cause: 'start' | 'resume' | 'restart' | 'recovery';
  readonly fromWave: number | null;
  readonly status: Exclude<JobStatus, 'recovering'>;
  /** Why it failed or was stopped. */
  readonly reason: string | null;
  readonly startedAtMs: number;
  /** When every rank was past `init` or its restore. */
  readonly runningAtMs: number | null;
  readonly endedAtMs: number | null;
  /** For a recovery: from the moment the failure was known to `runningAtMs`. */
  readonly recoveryMs: number | null;
}

export interface Output<Value = unknown> {
  /** Rises through a job's output, and serves as a cursor. */
  readonly id: number;
  readonly rank: number;
  readonly value: Value;
}

export interface LogLine {
  /** Counts a job's lines from 1, and serves as a cursor. */
  readonly id: number;
  readonly rank: number;
  readonly attempt: number;
  readonly stream: 'stdout' | 'stderr';
  readonly atMs: number;
  readonly line: string;
}

export interface ClusterNode {
  readonly name: string;
  readonly status: 'connected';
  readonly slots: number;
  readonly used: number;
}

export interface Page<Item> {
  readonly items: Item[];
  readonly next: string | null;
}

/** RFC 9457. */
export interface Problem {
  readonly type: string;
  readonly title: string;
  readonly status: number;
  readonly detail: string;
  /** The fields of the request that were refused. */
  readonly errors?: { readonly field: string; readonly message: string }[];
}

/** Says what has changed, once a read would show it. */
export type JobEvent =
  | { readonly type: 'job'; readonly job: string; readonly status: JobStatus }
  | { readonly type: 'wave'; readonly job: string; readonly wave: number; readonly status: WaveStatus }
  | { readonly type: 'attempt'; readonly job: string; readonly attempt: number }
  | { readonly type: 'output' | 'logs' | 'deleted'; readonly job: string };

/** `reset`: events were missed, so read everything again. */
export type ServerEvent = JobEvent | { readonly type: 'reset' };
