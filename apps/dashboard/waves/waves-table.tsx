import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Wave } from '#libs/client';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { bytes, count, dateAndTime, duration, orAbsent } from '../ui/format.ts';
import { wavePath } from '../ui/paths.ts';
import { StatusPill } from '../ui/status-pill.tsx';
import { useHeld } from '../ui/use-held.ts';
import { OpenWaveProgress } from './open-wave-progress.tsx';
import { WaveActions } from './wave-actions.tsx';

function note(job: string, { wave, status, reason, exact }: Wave): ReactNode {
  if (status === 'running') return <OpenWaveProgress job={job} wave={wave} />;
  return <small>{reason?.split('\n')[0] ?? (exact ? 'Exact' : 'Restores by replay')}</small>;
}

function columnsFor(job: string): Column<Wave>[] {
  return [
    { title: 'Wave', cell: ({ wave }) => <Link href={wavePath(job, wave)}>Wave {wave}</Link> },
    { title: 'Status', cell: ({ status }) => <StatusPill status={status} /> },
    { title: 'Note', kind: 'prose', cell: (wave) => note(job, wave) },
    { title: 'Opened', cell: ({ openedAtMs }) => dateAndTime(openedAtMs) },
    { title: 'Branch', kind: 'number', cell: ({ branch }) => branch },
    { title: 'Step', kind: 'number', cell: ({ step }) => orAbsent(step, count) },
    { title: 'Duration', kind: 'number', cell: ({ durationMs }) => orAbsent(durationMs, duration) },
    { title: 'Pause', kind: 'number', cell: ({ pauseMs }) => orAbsent(pauseMs, duration) },
    { title: 'State', kind: 'number', cell: ({ stateBytes }) => orAbsent(stateBytes, bytes) },
    { title: 'Stored', kind: 'number', cell: ({ storedBytes }) => orAbsent(storedBytes, bytes) },
    { title: 'Logged', kind: 'number', cell: ({ loggedMessages }) => orAbsent(loggedMessages, count) },
    { title: 'Actions', kind: 'actions', cell: (wave) => <WaveActions job={job} wave={wave} /> },
  ];
}

export function WavesTable({ job, waves }: { job: string; waves: Wave[] }): ReactNode {
  const [rows, holder] = useHeld(waves);
  return (
    <div {...holder}>
      <DataTable label="Waves" columns={columnsFor(job)} rows={rows} keyOf={({ wave }) => wave} />
    </div>
  );
}
