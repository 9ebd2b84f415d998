import type { RankReport } from './reports.ts';
import type { RankSnapshot } from './waves.ts';

export type ProtocolName = 'waves' | 'none';

export type WaveCommand =
  | { readonly type: 'warn'; readonly wave: number }
  /** Save once `step` steps are complete. Zero means at the next safe point. */
  | { readonly type: 'aim'; readonly wave: number; readonly step: number }
  | { readonly type: 'allSaved'; readonly wave: number; readonly exact: boolean; readonly awaitMarkers: number[] }
  | { readonly type: 'abandon'; readonly wave: number };

/** What the coordinator tells a rank within an attempt. One rank's commands arrive in order. */
export type RankCommand = { readonly type: 'connect'; readonly addresses: string[] } | RuntimeCommand;

/** The commands that follow `connect`. */
export type RuntimeCommand =
  | { readonly type: 'rollCall'; readonly round: number }
  | { readonly type: 'finish' }
  /** Answers one `output` report. */
  | { readonly type: 'outputTaken' }
  | WaveCommand;

/** What stays the same for a job's ranks from attempt to attempt. */
export interface JobSetup {
  readonly size: number;
  readonly seed: number;
  readonly protocol: ProtocolName;
  /** `auto` is shared memory where the host allows it. */
  readonly transport: 'auto' | 'shm' | 'tcp';
  readonly secret: string;
  readonly bundlePath: string;
  /** The resolved arguments, in the codec's JSON spelling. */
  readonly args: string;
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly chunkDirectory: string;
  /** When the job was submitted: the zero of the program's `performance.now`. */
  readonly createdAtMs: number;
}

export interface Assignment {
  readonly type: 'assign';
  readonly job: string;
  readonly rank: number;
  readonly attempt: number;
  readonly setup: JobSetup;
  readonly restore: RankSnapshot | null;
}

export type AgentCommand =
  /** Starts an attempt in the process that holds the rank, or in a new one. */
  | Assignment
  | { readonly type: 'command'; readonly job: string; readonly rank: number; readonly command: RankCommand }
  /** Ends one rank's process, or with `rank: null` all of the job's. */
  | { readonly type: 'release'; readonly job: string; readonly rank: number | null };

/** What an agent passes on to a daemon. */
export type DaemonCommand = Assignment | RankCommand;

export interface DaemonMessage {
  readonly attempt: number;
  readonly report: RankReport;
}
