import { Waves } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attempt, Client, Wave } from '#libs/client';
import { useJobQuery } from '../api/queries.ts';
import { Empty } from '../ui/empty.tsx';
import { Legend } from '../ui/legend.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { Timeline } from './timeline.tsx';

const MOST_WAVES = 200;
const MOST_ATTEMPTS = 50;

/** The waves before a number, or the newest, with the attempts that they span. */
async function readStretch(client: Client, job: string, before?: number): Promise<[Attempt[], Wave[]]> {
  const { items: waves, next } = await client.waves(job, { order: 'desc', cursor: before, limit: MOST_WAVES });
  const cursor = before !== undefined && waves.length > 0 ? waves[0].attempt + 1 : undefined;
  const { items: attempts } = await client.attempts(job, { order: 'desc', cursor, limit: MOST_ATTEMPTS });
  const oldest = next === null ? 0 : waves.at(-1)!.attempt;
  return [attempts.filter(({ attempt }) => attempt >= oldest).reverse(), waves.toReversed()];
}

export function TimelinePanel({ job, before }: { job: string; before?: number }): ReactNode {
  const stretch = useJobQuery(job, 'waves', ['stretch', before], (client) => readStretch(client, job, before));
  const shown = stretch.data?.[1] ?? [];
  const isPart = shown.length > 0 && (shown[0].wave > 1 || before !== undefined);
  return (
    <Panel
      title="Timeline"
      hint={isPart && `Waves ${shown[0].wave} to ${shown.at(-1)!.wave}`}
      tools={
        <Legend
          entries={[
            ['Committed', 'var(--good-mark)'],
            ['Expired', 'var(--idle-mark)'],
            ['Abandoned', 'var(--warn-mark)'],
            ['Failure or damage', 'var(--bad-mark)'],
            ['Attempt or open wave', 'var(--accent-mark)'],
          ]}
        />
      }
    >
      <Loaded query={stretch}>
        {([attempts, waves]) =>
          attempts.length === 0 ? (
            <Empty icon={Waves} title="The job has not begun" />
          ) : (
            <Timeline key={before} job={job} attempts={attempts} waves={waves} />
          )
        }
      </Loaded>
    </Panel>
  );
}
