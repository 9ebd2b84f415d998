import type { ReactNode } from 'react';
import type { Rank } from '#libs/client';
import { orAbsent, percent } from '../ui/format.ts';
import { Legend } from '../ui/legend.tsx';
import { Panel } from '../ui/panel.tsx';
import { computingShare, concernAbout } from './concern.ts';
import styles from './ranks.module.css';

const MOST_LABELS = 16;

export function BalancePanel({ ranks }: { ranks: Rank[] }): ReactNode {
  const stride = Math.ceil(ranks.length / MOST_LABELS);
  return (
    <Panel
      title="Computing against waiting"
      hint="The rank that computes while the others wait sets the pace"
      tools={
        <Legend
          entries={[
            ['Computing', 'var(--accent-mark)'],
            ['Straggler', 'var(--warn-mark)'],
            ['Waiting', 'var(--idle-tint)'],
          ]}
        />
      }
    >
      <div
        className={styles.balance}
        role="img"
        aria-label="Each rank's share of time spent computing. The table of ranks has the figures."
        style={{ columnGap: `${20 / ranks.length}%` }}
      >
        {ranks.map((rank) => {
          const share = computingShare(rank);
          return (
            <div
              key={rank.rank}
              data-tone={concernAbout(rank)?.tone ?? 'accent'}
              title={`Rank ${rank.rank}: ${orAbsent(share, percent)} computing`}
            >
              <span style={{ height: `${(share ?? 0) * 100}%` }}>
                {stride === 1 && <b>{orAbsent(share, (value) => `${Math.round(value * 100)}%`)}</b>}
              </span>
              {rank.rank % stride === 0 && <small>{rank.rank}</small>}
            </div>
          );
        })}
      </div>
    </Panel>
  );
}
