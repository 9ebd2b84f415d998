import type { Timeline, TimelineQuery, WaveSpan } from '#libs/contracts';
import type { Sql } from './sql.ts';

type Range = Pick<WaveSpan, 'firstWave' | 'lastWave'>;

const IN_RANGE = 'job = :job AND wave BETWEEN :firstWave AND :lastWave';
/** Expired waves are nearly all of a long history, so they are counted by subtraction. */
const RARE_STATUSES = ['running', 'committed', 'abandoned', 'damaged'] as const;
const SPAN = `SELECT count(*) AS count, min(openedAtMs) AS firstOpenedAtMs, max(openedAtMs) AS lastOpenedAtMs,
                sum(pinned) AS pinned, max(durationMs) AS durationMs, max(pauseMs) AS pauseMs
              FROM waves INDEXED BY waves_in_brief WHERE ${IN_RANGE}`;
const RARE = `SELECT wave FROM waves INDEXED BY waves_by_status WHERE status = :status AND ${IN_RANGE}`;

type Measures = Pick<WaveSpan, 'firstOpenedAtMs' | 'lastOpenedAtMs' | 'pinned' | 'durationMs' | 'pauseMs'>;

function readSpan(sql: Sql, job: string, branch: number, range: Range): WaveSpan {
  const { count, ...measures } = sql.get<Measures & { count: number }>(SPAN, { job, ...range })!;
  return { branch, ...range, ...measures, running: 0, committed: 0, abandoned: 0, damaged: 0, expired: count };
}

export function readTimeline(sql: Sql, job: string, lastWave: number, query: TimelineQuery): Timeline {
  const branches = sql.all<Timeline['branches'][number]>(
    'SELECT branch, baseWave, firstWave FROM branches WHERE job = ? ORDER BY branch',
    job,
  );
  const from = Math.max(1, query.from ?? 1);
  const to = Math.min(lastWave, query.to ?? lastWave);
  const wavesPerSpan = Math.max(1, Math.ceil((to - from + 1) / query.spans));
  const spans: WaveSpan[] = [];
  for (const [index, { branch, firstWave }] of branches.entries()) {
    const end = Math.min(to, (branches[index + 1]?.firstWave ?? Infinity) - 1);
    for (let first = Math.max(from, firstWave); first <= end;) {
      const last = Math.min(end, first + wavesPerSpan - 1);
      const span = readSpan(sql, job, branch, { firstWave: first, lastWave: last });
      if (span.expired > 0) spans.push(span);
      first = last + 1;
    }
  }
  for (const status of RARE_STATUSES) {
    let at = 0;
    for (const wave of sql.column<number>(`${RARE} ORDER BY wave`, { job, status, firstWave: from, lastWave: to })) {
      while (spans[at].lastWave < wave) at++;
      spans[at][status]++;
      spans[at].expired--;
    }
  }
  return { lastWave, wavesPerSpan, spans, branches };
}
