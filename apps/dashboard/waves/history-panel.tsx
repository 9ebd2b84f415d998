import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { WaveSpan } from '#libs/client';
import { useJobQuery } from '../api/queries.ts';
import { count, duration } from '../ui/format.ts';
import { Panel } from '../ui/panel.tsx';
import { jobPath, wavePath } from '../ui/paths.ts';
import { STATUS_TONES } from '../ui/tone.ts';
import styles from './history-panel.module.css';

const SPANS = 120;
/** A span takes the colour of the first of these that it holds. */
const STATUSES = ['damaged', 'abandoned', 'running', 'committed', 'expired'] as const;

function describe(span: WaveSpan): string {
  const { firstWave, lastWave, durationMs } = span;
  const counts = STATUSES.filter((status) => span[status] > 0).map((status) => `${count(span[status])} ${status}`);
  const name = firstWave === lastWave ? `Wave ${firstWave}` : `Waves ${firstWave} to ${lastWave}`;
  return `${name}: ${counts.join(', ')}${durationMs === null ? '' : `; ${duration(durationMs)}`}`;
}

export function HistoryPanel({ job }: { job: string }): ReactNode {
  const { data } = useJobQuery(job, 'waves', ['history'], (client) => client.timeline(job, { spans: SPANS }));
  if (!data || data.spans.length < 2) return null;
  const { spans, lastWave, wavesPerSpan } = data;
  const longestMs = Math.max(...spans.map(({ durationMs }) => durationMs ?? 0));
  const bar = wavesPerSpan === 1 ? 'A bar is one wave' : `A bar is the longest of ${count(wavesPerSpan)} waves`;
  return (
    <Panel title={`Duration of all ${count(lastWave)} waves`} hint={`${bar}. The tallest is ${duration(longestMs)}`}>
      <div className={styles.bars}>
        {spans.map((span) => (
          <Link
            key={span.firstWave}
            href={
              wavesPerSpan === 1 ? wavePath(job, span.firstWave) : `${jobPath(job)}/waves?before=${span.lastWave + 1}`
            }
            title={describe(span)}
            tabIndex={-1}
            data-tone={STATUS_TONES[STATUSES.find((status) => span[status] > 0) ?? 'expired']}
          >
            <span style={{ height: `${((span.durationMs ?? 0) / longestMs) * 100}%` }} />
          </Link>
        ))}
      </div>
    </Panel>
  );
}
