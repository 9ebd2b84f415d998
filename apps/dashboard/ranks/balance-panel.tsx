import type { ReactNode } from 'react';
import type { Rank } from '#libs/client';
import { orAbsent, percent } from '../ui/format.ts';
import { Legend } from '../ui/legend.tsx';
import { Panel } from '../ui/panel.tsx';
import { computingShare, concernAbout } from './concern.ts';
import styles from './ranks.module.css';

const MOST_LABELS = 12;
const MOST_GAPS = 64;
const MOST_FIGURES = 8;

export function BalancePanel({ ranks }: { ranks: Rank[] }): ReactNode {
  const stride = 2 ** Math.ceil(Math.log2(Math.max(1, ranks.length / MOST_LABELS)));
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
        style={{ columnGap: ranks.length > MOST_GAPS ? 0 : `${Math.min(2, 20 / ranks.length)}%` }}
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
                {ranks.length <= MOST_FIGURES && <b>{orAbsent(share, percent)}</b>}
              </span>
              {rank.rank % stride === 0 && <small>{rank.rank}</small>}
            </div>
          );
        })}
      </div>
    </Panel>
  );
}
