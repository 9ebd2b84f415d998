import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Attempt } from '#libs/client';
import { useJobQuery } from '../api/queries.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { ABSENT, capitalised, dateAndTime, duration, orAbsent } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { forwardTurns, Pager } from '../ui/pager.tsx';
import { Panel } from '../ui/panel.tsx';
import { jobPath } from '../ui/paths.ts';
import { useQueryParams, wholeParam } from '../ui/query-params.ts';
import { StatusPill } from '../ui/status-pill.tsx';
import { describeOrigin } from './attempt-words.ts';

const PAGE_SIZE = 15;

function columnsFor(job: string): Column<Attempt>[] {
  return [
    {
      title: 'Attempt',
      cell: ({ attempt }) => (
        <Link href={`${jobPath(job)}/logs?attempt=${attempt}`} title="Its logs">
          Attempt {attempt}
        </Link>
      ),
    },
    { title: 'Status', cell: ({ status }) => <StatusPill status={status} /> },
    { title: 'Origin', cell: (attempt) => capitalised(describeOrigin(attempt)) },
    { title: 'Began', cell: ({ startedAtMs }) => dateAndTime(startedAtMs) },
    { title: 'Branch', kind: 'number', cell: ({ branch }) => branch },
    { title: 'Recovery took', kind: 'number', cell: ({ recoveryMs }) => orAbsent(recoveryMs, duration) },
    { title: 'Work redone', kind: 'number', cell: ({ undoneMs }) => orAbsent(undoneMs, duration) },
    { title: 'Why it ended', kind: 'prose', cell: ({ reason }) => reason?.split('\n')[0] ?? ABSENT },
  ];
}

export function AttemptsPanel({ job }: { job: string }): ReactNode {
  const cursor = wholeParam(useQueryParams()[0], 'cursor');
  const attempts = useJobQuery(job, 'waves', ['attempts', cursor], (client) =>
    client.attempts(job, { order: 'desc', cursor, limit: PAGE_SIZE }),
  );
  return (
    <Panel title="Attempts" flush>
      <Loaded query={attempts}>
        {({ items, next }) => (
          <>
            <DataTable label="Attempts" columns={columnsFor(job)} rows={items} keyOf={({ attempt }) => attempt} />
            <Pager turns={forwardTurns(cursor, next)} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
