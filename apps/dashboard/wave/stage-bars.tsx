import { useInterval } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import type { WarnState, WaveDetail } from '#libs/client';
import { serverNowMs } from '../api/live.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { FirstRows } from '../ui/first-rows.tsx';
import { bytes, capitalised, count, duration } from '../ui/format.ts';
import { Legend } from '../ui/legend.tsx';
import { Panel } from '../ui/panel.tsx';
import { slowestFirst, STAGE_COLORS, STAGES, stretchesOf } from './stages.ts';
import styles from './wave.module.css';

const FIRST_ROWS = 8;
const TICK_MS = 250;

function bar(state: WarnState, endMs: number): ReactNode {
  const stretches = stretchesOf(state, endMs).map((stretch) => ({
    ...stretch,
    words: `${stretch.stage} ${duration(stretch.toMs - stretch.fromMs)}`,
  }));
  return (
    <div className={styles.bar} role="img" aria-label={stretches.map(({ words }) => words).join(', ')}>
      {stretches.map(({ stage, fromMs, toMs, words }) => (
        <span
          key={stage}
          title={words}
          style={{ width: `${((toMs - fromMs) / endMs) * 100}%`, background: STAGE_COLORS[stage] }}
        />
      ))}
      {state.stage === 'done' && <span style={{ flex: 'none', width: 4, background: STAGE_COLORS.done }} />}
    </div>
  );
}

function columnsFor(endMs: number): Column<WarnState>[] {
  return [
    { title: 'Rank', cell: ({ rank }) => <b>{rank}</b> },
    { title: 'Stage', cell: ({ stage }) => capitalised(stage) },
    { title: `0 to ${duration(endMs)}`, kind: 'chart', cell: (state) => bar(state, endMs) },
    { title: 'Pause', kind: 'number', cell: ({ pauseMs }) => duration(pauseMs) },
    { title: 'State', kind: 'number', cell: ({ stateBytes }) => bytes(stateBytes) },
    { title: 'Stored', kind: 'number', cell: ({ storedBytes }) => bytes(storedBytes) },
    { title: 'Logged', kind: 'number', cell: ({ loggedMessages }) => count(loggedMessages) },
    { title: 'Early', kind: 'number', cell: ({ earlyMessages }) => count(earlyMessages) },
  ];
}

export function StageBars({ wave }: { wave: WaveDetail }): ReactNode {
  const isOpen = wave.status === 'running';
  const [nowMs, setNowMs] = useState(serverNowMs);
  useInterval(() => isOpen && setNowMs(serverNowMs()), TICK_MS, { autoInvoke: true });
  const reportedMs = wave.ranks.flatMap(({ reachedMs }) => Object.values(reachedMs));
  const endMs = Math.max(isOpen ? nowMs - wave.openedAtMs : (wave.durationMs ?? 0), ...reportedMs);
  return (
    <Panel
      title="Ranks, slowest first"
      tools={<Legend entries={STAGES.map((stage) => [capitalised(stage), STAGE_COLORS[stage]])} />}
      flush
    >
      <FirstRows rows={wave.ranks.toSorted(slowestFirst)} most={FIRST_ROWS}>
        {(rows) => (
          <DataTable
            label="Stages"
            columns={columnsFor(endMs)}
            rows={rows}
            keyOf={({ rank }) => rank}
            toneOf={({ rank }) => (wave.waitingFor?.ranks.includes(rank) ? 'warn' : undefined)}
          />
        )}
      </FirstRows>
    </Panel>
  );
}
