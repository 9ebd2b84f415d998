import type {
  LoggedMessage,
  Manifest,
  MessagesQuery,
  Page,
  RankSnapshot,
  StoredLog,
  Timeline,
  TimelineQuery,
  WarnState,
  Wave,
  WavesQuery,
} from '#libs/contracts';
import { baseOf, forksTo, lineEnds } from './lineage.ts';
import { boundsOf, mapPage, takePage } from './page.ts';
import type { Sql } from './sql.ts';
import { readTimeline } from './timeline.ts';

/** The wave that a recovery would go back to. */
export interface Head {
  readonly wave: number;
  readonly step: number;
  readonly committedAtMs: number;
  readonly durationMs: number;
  readonly workedMs: number;
}

/** A committed wave, as seen from one branch. */
export interface KeptWave {
  readonly wave: number;
  readonly branch: number;
  readonly exact: boolean;
  readonly pinned: boolean;
  /** It is the branch's own, or one of those that lead to it. */
  readonly inLine: boolean;
}

const SELECT_WAVES = `SELECT wave, parent, branch, attempt, status, reason, exact, pinned, openedAtMs, durationMs, step,
                        pauseMs, stateBytes, storedBytes, loggedMessages FROM waves`;
/** The primary key also gives this order, but it would pass over every expired wave on the way. */
const COMMITTED = `FROM waves INDEXED BY waves_by_status WHERE job = ? AND status = 'committed'`;

type Flags = { exact: number | null; pinned: number };
type WaveRow = Omit<Wave, keyof Flags> & Flags;
type SnapshotRow = { image: string; logManifest: string | null; inlineLog: string | null };

function toWave(row: WaveRow): Wave {
  return { ...row, exact: row.exact === null ? null : row.exact === 1, pinned: row.pinned === 1 };
}

function toLog({ logManifest, inlineLog }: SnapshotRow): StoredLog | null {
  if (logManifest !== null) return { manifest: JSON.parse(logManifest) as Manifest };
  return inlineLog === null ? null : { inline: inlineLog };
}

export class WaveRepository {
  constructor(private readonly sql: Sql) {}

  find(job: string, wave: number): Wave | undefined {
    const row = this.sql.get<WaveRow>(`${SELECT_WAVES} WHERE job = ? AND wave = ?`, job, wave);
    return row && toWave(row);
  }

  list(job: string, query: WavesQuery): Page<Wave> {
    const { status, order, limit } = query;
    const rows = this.sql.each<WaveRow>(
      `${SELECT_WAVES} ${status ? 'INDEXED BY waves_by_status WHERE status = :status AND' : 'WHERE'}
       job = :job AND wave > :above AND wave < :below ORDER BY wave ${order}`,
      { job, status, ...boundsOf(query) },
    );
    return mapPage(
      takePage(rows, limit, ({ wave }): number => wave),
      toWave,
    );
  }

  timeline(job: string, query: TimelineQuery): Timeline {
    return readTimeline(this.sql, job, this.lastNumber(job), query);
  }

  warnStates(job: string, wave: number): WarnState[] {
    return this.sql
      .column<string>('SELECT state FROM warn_states WHERE job = ? AND wave = ? ORDER BY rank', job, wave)
      .map((state): WarnState => JSON.parse(state) as WarnState);
  }

  messages(job: string, wave: number, query: MessagesQuery): Page<LoggedMessage> {
    const { cursor = 0, limit, source = null, destination = null, tag = null } = query;
    const rows = this.sql.each<LoggedMessage & { position: number }>(
      `SELECT position, source, destination, tag, sequence, byteLength, preview FROM messages
       WHERE job = :job AND wave = :wave AND position > :cursor AND (:source IS NULL OR source = :source)
         AND (:destination IS NULL OR destination = :destination) AND (:tag IS NULL OR tag IN (:tag, :tagNumber))
       ORDER BY position`,
      { job, wave, cursor, source, destination, tag, tagNumber: /^\d+$/.test(tag ?? '') ? Number(tag) : null },
    );
    const page = takePage(rows, limit, ({ position }): number => position);
    return mapPage(page, ({ position: _position, ...message }): LoggedMessage => message);
  }

  /** The highest number that any wave has had, or 0. */
  lastNumber(job: string): number {
    return this.sql.value('SELECT max(wave) FROM waves WHERE job = ?', job) ?? 0;
  }

  newest(job: string, status: Wave['status']): number | null {
    const query = 'SELECT max(wave) FROM waves INDEXED BY waves_by_status WHERE job = ? AND status = ?';
    return this.sql.value<number | null>(query, job, status)!;
  }

  hasEverCommitted(job: string): boolean {
    const query = `SELECT 1 FROM waves WHERE job = ? AND status IN ('committed', 'damaged', 'expired') LIMIT 1`;
    return this.sql.value(query, job) !== undefined;
  }

  /**
   * The nearest good wave of the current branch, back to the one it began at. A branch leaves a wave behind only when
   * that is damaged, so its committed waves form one chain, and their numbers give their order.
   */
  head(job: string, branch: number, damaged: ReadonlySet<number> = new Set()): Head | null {
    const baseWave = baseOf(this.sql, job, branch)?.wave ?? 0;
    const rows = this.sql.each<Head>(
      `SELECT wave, step, openedAtMs + durationMs AS committedAtMs, durationMs, workedMs
       ${COMMITTED} AND (branch = ? OR wave = ?) ORDER BY wave DESC`,
      job,
      branch,
      baseWave,
    );
    for (const row of rows) if (!damaged.has(row.wave)) return row;
    return null;
  }

  /** The Node major and architecture that computed a committed wave. */
  platform(job: string, wave: number): string {
    return this.sql.value('SELECT platform FROM waves WHERE job = ? AND wave = ?', job, wave)!;
  }

  /** The running time that led to a wave that was committed, and how many values had been emitted by then. */
  position(job: string, wave: number): { workedMs: number; outputCount: number } {
    const query = `SELECT workedMs, (SELECT total(value) FROM json_each(outputCounts)) AS outputCount
                   FROM waves WHERE job = ? AND wave = ?`;
    return this.sql.get(query, job, wave)!;
  }

  /** The newest wave that leads both to a branch and to `target`. It may be `target` itself. */
  commonAncestor(job: string, branch: number, target: Pick<Wave, 'wave' | 'branch'>): number {
    const ends = lineEnds(this.sql, job, branch);
    const shared = [...forksTo(this.sql, job, target.branch), target].findLast((fork) => ends.has(fork.branch))!;
    return Math.min(shared.wave, ends.get(shared.branch)!);
  }

  /** What the ranks need in order to go on from a committed wave. */
  load(job: string, wave: number): { work: number; ranks: RankSnapshot[] } {
    const { work, outputCounts } = this.sql.get<{ work: number; outputCounts: string }>(
      'SELECT work, outputCounts FROM waves WHERE job = ? AND wave = ?',
      job,
      wave,
    )!;
    const counts = JSON.parse(outputCounts) as number[];
    const query = 'SELECT image, logManifest, inlineLog FROM snapshots WHERE job = ? AND wave = ? ORDER BY rank';
    const ranks = this.sql.all<SnapshotRow>(query, job, wave).map((row, rank): RankSnapshot => ({
      image: JSON.parse(row.image) as Manifest,
      log: toLog(row),
      outputCount: counts[rank],
    }));
    return { work, ranks };
  }

  /** Every committed wave, newest first. */
  kept(job: string, branch: number): KeptWave[] {
    const ends = lineEnds(this.sql, job, branch);
    const query = `SELECT wave, branch, exact, pinned ${COMMITTED} ORDER BY wave DESC`;
    return this.sql.all<Pick<Wave, 'wave' | 'branch'> & Flags>(query, job).map((row): KeptWave => ({
      ...row,
      exact: row.exact === 1,
      pinned: row.pinned === 1,
      inLine: row.wave <= (ends.get(row.branch) ?? 0),
    }));
  }

  /** The chunks that the job's committed waves name. */
  chunksInUse(job: string): Set<string> {
    const chunksOf = (column: string): string =>
      `SELECT chunk.value FROM snapshots, json_each(${column}, '$.chunks') AS chunk WHERE job = :job`;
    return new Set(this.sql.column<string>(`${chunksOf('image')} UNION ALL ${chunksOf('logManifest')}`, { job }));
  }
}
