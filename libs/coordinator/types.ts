import type { LoggedMessage, ProtocolName, RankCommand, RankReport, RankSnapshot, WarnState } from '#libs/contracts';

export type WaveInterval = number | 'auto' | 'off';

export interface CoordinatorOptions {
  readonly size: number;
  readonly protocol: ProtocolName;
  /** Milliseconds from the end of one wave to the opening of the next. */
  readonly every: WaveInterval;
  /** The highest numbers that the job has used so far, or 0. */
  readonly lastAttempt: number;
  readonly lastWave: number;
}

/** A committed wave to go on from. */
export interface RestorePoint {
  readonly wave: number;
  readonly work: number;
  readonly ranks: readonly RankSnapshot[];
  /** By rank, what the current branch has released past the rank's `outputCount`. Empty unless this is a fallback. */
  readonly releasedSince: readonly (readonly string[])[];
}

/** `start`: the branch has never had a wave. `none`: it has, and no good one is left. */
export type RestoreSearch = RestorePoint | 'start' | 'none';

/** A wave that is open or was abandoned. */
export interface WaveRecord {
  readonly wave: number;
  readonly parent: number | null;
  readonly attempt: number;
  readonly status: 'running' | 'abandoned';
  /** Why it was abandoned. */
  readonly reason: string | null;
  readonly openedAtMs: number;
  readonly durationMs: number | null;
}

/** Values to release, as JSON text. `firstIndex` counts among the rank's own output. */
export interface OutputBatch {
  readonly rank: number;
  readonly firstIndex: number;
  readonly values: readonly string[];
}

export interface WaveCommit {
  readonly wave: number;
  readonly exact: boolean;
  readonly work: number;
  readonly durationMs: number;
  readonly warnStates: readonly WarnState[];
  readonly ranks: readonly RankSnapshot[];
  readonly messages: readonly LoggedMessage[];
  readonly output: readonly OutputBatch[];
}

export type Outcome =
  | { readonly status: 'succeeded'; readonly result: string; readonly output: readonly OutputBatch[] }
  | { readonly status: 'failed'; readonly error: string }
  | { readonly status: 'suspended' | 'cancelled' };

export type CoordinatorEvent =
  /** The first event, and the answer to `findRestorePoint`. */
  | { readonly type: 'restoreFrom'; readonly from: RestoreSearch }
  | { readonly type: 'report'; readonly rank: number; readonly attempt: number; readonly report: RankReport }
  | { readonly type: 'rankLost'; readonly rank: number; readonly attempt: number; readonly reason: string }
  /** Due at `wakeAtMs`. An early one does no harm. */
  | { readonly type: 'tick' }
  | { readonly type: 'committed'; readonly wave: number }
  | { readonly type: 'commitFailed'; readonly wave: number; readonly reason: string }
  | { readonly type: 'tidied' }
  /** Afterwards `currentWave` names the wave that serves the request, unless `waveRefusal` says why none can. */
  | { readonly type: 'takeWave' }
  /** Takes a last wave and then ends as suspended. */
  | { readonly type: 'suspend' }
  /** Ends at once. */
  | { readonly type: 'halt'; readonly status: 'suspended' | 'cancelled'; readonly reason: string };

/** Actions that touch the store must take effect in the order given. */
export type CoordinatorAction =
  | { readonly type: 'command'; readonly rank: number; readonly command: RankCommand }
  /** End the process of a rank that has gone silent. */
  | { readonly type: 'evict'; readonly rank: number }
  /** Record the attempt, make `from` the branch's head, and assign every rank. */
  | { readonly type: 'startAttempt'; readonly attempt: number; readonly from: RestorePoint | null }
  /** Every rank is past `init` or its restore: the job is running. */
  | { readonly type: 'attemptRunning'; readonly attempt: number }
  /** The attempt failed. The job is recovering, unless `end` follows. */
  | { readonly type: 'attemptFailed'; readonly attempt: number; readonly reason: string }
  /** Find the nearest committed wave from the branch's head back to its base, and answer with `restoreFrom`. */
  | { readonly type: 'findRestorePoint' }
  /** Insert or update the wave's row. */
  | { readonly type: 'recordWave'; readonly record: WaveRecord }
  /** For display only, so it may be written lazily. */
  | { readonly type: 'recordWarnState'; readonly wave: number; readonly state: WarnState }
  /** One transaction, which also makes the wave the head. Answer with `committed` or `commitFailed`. */
  | { readonly type: 'commitWave'; readonly commit: WaveCommit }
  | { readonly type: 'markDamaged'; readonly wave: number; readonly reason: string }
  /** Apply retention and remove unused chunks, then answer with `tidied`. No wave opens meanwhile. */
  | { readonly type: 'tidy' }
  /** The last action: record the outcome, close the attempt, and release the ranks. */
  | { readonly type: 'end'; readonly outcome: Outcome };

export type Act = (action: CoordinatorAction) => void;
