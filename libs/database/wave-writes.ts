import type { LoggedMessage, Pulse, RankSnapshot, WarnState, Wave } from '#libs/contracts';
import { type OutputValues, insertOutput } from './output.ts';
import type { Sql } from './sql.ts';

/** Older waves keep theirs only while they are committed. */
const WAVES_WITH_WARN_STATES = 1000;

/** What is known of a wave before its commit. */
export type WaveHeading = { readonly job: string } & Pick<
  Wave,
  'wave' | 'parent' | 'branch' | 'attempt' | 'status' | 'reason' | 'openedAtMs' | 'durationMs'
>;

export interface CommittedWave {
  readonly heading: WaveHeading;
  readonly exact: boolean;
  readonly work: number;
  readonly workedMs: number;
  readonly durationMs: number;
  readonly platform: string;
  readonly warnStates: readonly WarnState[];
  readonly ranks: readonly RankSnapshot[];
  readonly messages: readonly LoggedMessage[];
  readonly output: readonly OutputValues[];
  readonly pulse: Pulse;
}

export interface WaveKey {
  readonly job: string;
  readonly wave: number;
}

function recordWave(sql: Sql, heading: WaveHeading): void {
  sql.run(
    `INSERT INTO waves (job, wave, parent, branch, attempt, status, reason, openedAtMs, durationMs)
     VALUES (:job, :wave, :parent, :branch, :attempt, :status, :reason, :openedAtMs, :durationMs)
     ON CONFLICT DO UPDATE SET parent = :parent, attempt = :attempt, status = :status, reason = :reason,
       openedAtMs = :openedAtMs, durationMs = :durationMs, pinned = pinned AND :status != 'abandoned'`,
    heading,
  );
}

function recordWarnState(sql: Sql, { job, wave, state }: WaveKey & { state: WarnState }): void {
  const replace = 'REPLACE INTO warn_states (job, wave, rank, state) VALUES (?, ?, ?, ?)';
  sql.run(replace, job, wave, state.rank, JSON.stringify(state));
}

function insertSnapshot(sql: Sql, { job, wave }: WaveKey, rank: number, { image, log }: RankSnapshot): void {
  sql.run(
    'INSERT INTO snapshots (job, wave, rank, image, logManifest, inlineLog) VALUES (?, ?, ?, ?, ?, ?)',
    job,
    wave,
    rank,
    JSON.stringify(image),
    log && 'manifest' in log ? JSON.stringify(log.manifest) : null,
    log && 'inline' in log ? log.inline : null,
  );
}

function insertMessages(sql: Sql, { job, wave }: WaveKey, messages: readonly LoggedMessage[]): void {
  const insert = `INSERT INTO messages (job, wave, position, source, destination, tag, sequence, byteLength, preview)
                  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;
  messages.forEach(({ source, destination, tag, sequence, byteLength, preview }, index): void => {
    sql.run(insert, job, wave, index + 1, source, destination, tag, sequence, byteLength, preview);
  });
}

function dropSnapshots(sql: Sql, { job, wave }: WaveKey): void {
  sql.run('DELETE FROM snapshots WHERE job = ? AND wave = ?', job, wave);
}

/** It hops from wave to wave, so that the ranks of old waves that are kept are not read each time. */
function forgetOldWarnStates(sql: Sql, { job, wave: newest }: WaveKey): void {
  const next = 'SELECT min(wave) FROM warn_states WHERE job = ? AND wave > ? AND wave <= ?';
  for (
    let wave: number | undefined = 0;
    (wave = sql.value<number>(next, job, wave, newest - WAVES_WITH_WARN_STATES));
  ) {
    if (sql.value('SELECT status FROM waves WHERE job = ? AND wave = ?', job, wave) === 'committed') continue;
    sql.run('DELETE FROM warn_states WHERE job = ? AND wave = ?', job, wave);
  }
}

export function abandonOpenWaves(sql: Sql, job: string, reason: string): void {
  const update = `UPDATE waves SET status = 'abandoned', reason = ?, pinned = 0 WHERE job = ? AND status = 'running'`;
  sql.run(update, reason, job);
}

export const waveWrites = {
  recordWave,
  recordWarnState,

  commitWave(sql: Sql, commit: CommittedWave): void {
    const { heading, warnStates, ranks } = commit;
    const { job, wave, branch } = heading;
    const measures = (name: 'step' | 'pauseMs' | 'stateBytes' | 'storedBytes'): number[] =>
      warnStates.map((state): number => state[name] ?? 0);
    const sum = (values: number[]): number => values.reduce((total, value): number => total + value, 0);
    const pauseMs = Math.max(...measures('pauseMs'));

    // The write that opened the wave may have failed.
    recordWave(sql, { ...heading, status: 'committed', durationMs: commit.durationMs });
    for (const state of warnStates) recordWarnState(sql, { job, wave, state });
    ranks.forEach((snapshot, rank): void => insertSnapshot(sql, heading, rank, snapshot));
    insertMessages(sql, heading, commit.messages);
    insertOutput(sql, job, branch, commit.output);
    sql.run(
      `UPDATE waves SET exact = :exact, step = :step, pauseMs = :pauseMs, stateBytes = :stateBytes,
         storedBytes = :storedBytes, loggedMessages = :loggedMessages, work = :work, platform = :platform,
         workedMs = :workedMs, outputCounts = :outputCounts, lastOutput = (SELECT lastOutput FROM jobs WHERE id = :job)
       WHERE job = :job AND wave = :wave`,
      {
        job,
        wave,
        exact: Number(commit.exact),
        step: Math.max(...measures('step')),
        pauseMs,
        stateBytes: sum(measures('stateBytes')),
        storedBytes: sum(measures('storedBytes')),
        loggedMessages: commit.messages.length,
        work: commit.work,
        workedMs: commit.workedMs,
        platform: commit.platform,
        outputCounts: JSON.stringify(ranks.map(({ outputCount }): number => outputCount)),
      },
    );
    const pulse = JSON.stringify(commit.pulse);
    sql.run('UPDATE jobs SET pulse = ?, lostToWavesMs = lostToWavesMs + ? WHERE id = ?', pulse, pauseMs, job);
    forgetOldWarnStates(sql, heading);
  },

  markDamaged(sql: Sql, damage: WaveKey & { reason: string }): void {
    sql.run(`UPDATE waves SET status = 'damaged', reason = :reason WHERE job = :job AND wave = :wave`, damage);
    dropSnapshots(sql, damage);
  },

  /** Gives the waves that did expire: one may have been pinned since it was chosen. */
  expireWaves(sql: Sql, { job, waves }: { job: string; waves: readonly number[] }): number[] {
    return waves.filter((wave): boolean => {
      const expire = `UPDATE waves SET status = 'expired'
                      WHERE job = ? AND wave = ? AND status = 'committed' AND NOT pinned`;
      if (sql.run(expire, job, wave) === 0) return false;
      dropSnapshots(sql, { job, wave });
      sql.run('DELETE FROM messages WHERE job = ? AND wave = ?', job, wave);
      return true;
    });
  },

  /** False when there is nothing left to pin. */
  pinWave(sql: Sql, { job, wave, pinned }: WaveKey & { pinned: boolean }): boolean {
    const update = `UPDATE waves SET pinned = :pinned
                    WHERE job = :job AND wave = :wave AND (NOT :pinned OR status IN ('running', 'committed'))`;
    return sql.run(update, { job, wave, pinned: Number(pinned) }) > 0;
  },
};
