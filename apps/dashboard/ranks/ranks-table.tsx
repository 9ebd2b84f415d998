import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Rank } from '#libs/client';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { FirstRows } from '../ui/first-rows.tsx';
import { ABSENT, bytes, count, measure, orAbsent, percent } from '../ui/format.ts';
import { Meter } from '../ui/meter.tsx';
import { jobPath } from '../ui/paths.ts';
import { Pill } from '../ui/pill.tsx';
import { useQueryParams } from '../ui/query-params.ts';
import { StatusPill } from '../ui/status-pill.tsx';
import { computingShare, concernAbout } from './concern.ts';
import styles from './ranks.module.css';

const FIRST_ROWS = 16;

interface RankColumn extends Column<Rank> {
  sort?: [name: string, figure: (rank: Rank) => number | null];
}

function figure(title: string, sort: NonNullable<RankColumn['sort']>, format: (value: number) => string): RankColumn {
  return { title, kind: 'number', sort, cell: (rank) => orAbsent(sort[1](rank), format) };
}

const concernsFirst = (rank: Rank): number => (concernAbout(rank) ? 0 : 1);

function status(rank: Rank): ReactNode {
  const concern = concernAbout(rank);
  return concern ? <Pill tone={concern.tone}>{concern.label}</Pill> : <StatusPill status={rank.status} />;
}

function computing(rank: Rank): ReactNode {
  const share = computingShare(rank);
  if (share === null) return ABSENT;
  return (
    <span className={styles.share}>
      <Meter fraction={share} tone={concernAbout(rank)?.tone} />
      {percent(share)}
    </span>
  );
}

function columnsFor(job: string): RankColumn[] {
  return [
    {
      title: 'Rank',
      sort: ['rank', ({ rank }) => rank],
      cell: ({ rank }) => (
        <Link href={`${jobPath(job)}/logs?rank=${rank}`} title="Its logs">
          Rank {rank}
        </Link>
      ),
    },
    { title: 'Status', cell: status },
    figure('Step', ['step', ({ step }) => step], count),
    figure('Steps a second', ['rate', ({ stepsPerSecond }) => stepsPerSecond], measure),
    { title: 'Computing', sort: ['computing', computingShare], cell: computing },
    { title: 'Waits for', kind: 'prose', cell: ({ waitingFor }) => waitingFor ?? ABSENT },
    figure('Memory', ['memory', ({ memoryBytes }) => memoryBytes], bytes),
    figure('Sent', ['sent', ({ sentBytes }) => sentBytes], bytes),
    figure('Restores', ['restores', ({ restores }) => restores], count),
    { title: 'Process', cell: ({ host, pid }) => (pid === null ? ABSENT : `${pid} on ${host}`) },
  ];
}

export function RanksTable({ job, ranks }: { job: string; ranks: Rank[] }): ReactNode {
  const [params, change] = useQueryParams();
  const chosen = params.get('sort') ?? '';
  const plain = columnsFor(job);
  const key = plain.find(({ sort }) => sort?.[0] === chosen.replace('-', ''))?.sort?.[1] ?? concernsFirst;
  const sign = chosen.startsWith('-') ? -1 : 1;
  const sorted = ranks.toSorted((a, b) => sign * ((key(a) ?? 0) - (key(b) ?? 0)));

  const columns = plain.map(({ sort, ...column }): Column<Rank> => {
    if (!sort) return column;
    const [name] = sort;
    const direction = chosen === name ? 'ascending' : chosen === `-${name}` ? 'descending' : undefined;
    const toggle = (): void => change({ sort: direction === 'descending' ? name : `-${name}` });
    return { ...column, order: { direction, toggle } };
  });
  return (
    <FirstRows rows={sorted} most={FIRST_ROWS}>
      {(rows) => (
        <DataTable
          label="Ranks"
          columns={columns}
          rows={rows}
          keyOf={({ rank }) => rank}
          toneOf={(rank) => concernAbout(rank)?.tone}
        />
      )}
    </FirstRows>
  );
}
