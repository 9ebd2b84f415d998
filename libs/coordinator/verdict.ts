import type { Stillness } from '#libs/contracts';

export type Verdict =
  { readonly kind: 'quiescent' | 'complete' } | { readonly kind: 'diverged' | 'fatal'; readonly message: string };

const MOST_RANKS_LISTED = 16;

function listRanks(ranks: readonly Stillness[], describe: (rank: Stillness) => string | null): string {
  const lines = ranks.flatMap((stillness, rank) => {
    const text = describe(stillness);
    return text === null ? [] : [`  rank ${rank}, step ${stillness.step}: ${text}`];
  });
  const omitted = lines.splice(MOST_RANKS_LISTED).length;
  return [...lines, ...(omitted > 0 ? [`  and ${omitted} more ranks`] : [])].join('\n');
}

function describeWait({ activity, detail }: Stillness): string {
  if (activity === 'waiting') return `waits in ${detail}`;
  return activity === 'finished' ? 'has finished' : 'is idle or done';
}

/** What it means that every rank stands still. */
export function judge(ranks: readonly Stillness[]): Verdict {
  if (ranks.some(({ replayOutstanding }) => replayOutstanding !== null)) {
    const outstanding = listRanks(ranks, ({ replayOutstanding }) => replayOutstanding);
    return { kind: 'diverged', message: `the replay came to a stop before it had caught up\n${outstanding}` };
  }
  if (ranks.every(({ activity }) => activity === 'passive')) return { kind: 'quiescent' };
  if (ranks.some(({ activity }) => activity !== 'finished')) {
    return { kind: 'fatal', message: `Deadlock: no rank can go on.\n${listRanks(ranks, describeWait)}` };
  }
  if (ranks.every(({ detail }) => detail === null)) return { kind: 'complete' };
  const unreceived = listRanks(ranks, ({ detail }) => detail);
  return { kind: 'fatal', message: `The job ended with messages that nobody received.\n${unreceived}` };
}
