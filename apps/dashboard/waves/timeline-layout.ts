import type { Attempt, Wave } from '#libs/client';

/** A run of expired waves shorter than this is not worth folding. */
const SHORTEST_FOLD = 4;

type Subject =
  | { kind: 'start' | 'end'; attempt: Attempt }
  | { kind: 'wave'; wave: Wave }
  | { kind: 'fold'; first: number; last: number };

export type Mark = Subject & { key: string; column: number; lane: number };

export interface Timeline {
  marks: Mark[];
  /** The branch of each lane. */
  branches: number[];
  /** Each attempt, from its first mark to its last. */
  runs: [from: Mark, to: Mark][];
  /** From a wave to each attempt that began at it. */
  restores: [from: Mark, to: Mark][];
}

function folded(waves: Wave[], restored: Set<number | null>): Subject[] {
  const isPlain = (wave: Wave): boolean => wave.status === 'expired' && !restored.has(wave.wave);
  const groups: Wave[][] = [];
  for (const wave of waves) {
    const group = groups.at(-1);
    if (group && isPlain(group[0]) && isPlain(wave)) group.push(wave);
    else groups.push([wave]);
  }
  return groups.flatMap((group): Subject[] =>
    group.length < SHORTEST_FOLD
      ? group.map((wave) => ({ kind: 'wave', wave }))
      : [{ kind: 'fold', first: group[0].wave, last: group.at(-1)!.wave }],
  );
}

function keyOf(subject: Subject): string {
  if (subject.kind === 'fold') return `fold ${subject.first}`;
  return subject.kind === 'wave' ? `wave ${subject.wave.wave}` : `${subject.kind} ${subject.attempt.attempt}`;
}

/**
 * Gives each event a column and each branch a lane. Columns go by order and not by time, so that a week's suspension
 * squeezes nothing. Both lists are oldest first.
 */
export function layOut(attempts: Attempt[], waves: Wave[]): Timeline {
  const branches = [...new Set(attempts.map(({ branch }) => branch))];
  const restored = new Set(attempts.map(({ fromWave }) => fromWave));
  const timeline: Timeline = { marks: [], branches, runs: [], restores: [] };
  for (const attempt of attempts) {
    const own = waves.filter((wave) => wave.attempt === attempt.attempt);
    const subjects: Subject[] = [{ kind: 'start', attempt }, ...folded(own, restored)];
    if (attempt.endedAtMs !== null) subjects.push({ kind: 'end', attempt });
    const lane = branches.indexOf(attempt.branch);
    const marks = subjects.map((subject, offset) => ({
      ...subject,
      key: keyOf(subject),
      lane,
      column: timeline.marks.length + offset,
    }));
    const origin = timeline.marks.find(({ key }) => key === `wave ${attempt.fromWave}`);
    if (origin) timeline.restores.push([origin, marks[0]]);
    timeline.runs.push([marks[0], marks.at(-1)!]);
    timeline.marks.push(...marks);
  }
  return timeline;
}
