import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Job } from '#libs/client';
import { programName, progressOf } from '../job/job-words.ts';
import { safetyOf } from '../job/safety.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { ABSENT, ago, count, dateAndTime, duration, orAbsent, percent, plural, rankList, span } from '../ui/format.ts';
import { Meter } from '../ui/meter.tsx';
import { jobPath, wavePath } from '../ui/paths.ts';
import { Pill } from '../ui/pill.tsx';
import { StatusPill } from '../ui/status-pill.tsx';
import { STATUS_TONES } from '../ui/tone.ts';

function safety(job: Job): ReactNode {
  const { tone, verdict } = safetyOf(job);
  return job.safety.verdict === 'finished' ? ABSENT : <Pill tone={tone}>{verdict}</Pill>;
}

function progress(job: Job): ReactNode {
  const fraction = progressOf(job);
  if (fraction === null) return orAbsent(job.step, (step) => `step ${count(step)}`);
  return (
    <>
      {percent(fraction)}
      <Meter fraction={fraction} tone={STATUS_TONES[job.status]} />
    </>
  );
}

function lastWave({ id, head, atRisk }: Job): ReactNode {
  if (!head) return ABSENT;
  return (
    <>
      <Link href={wavePath(id, head.wave)}>Wave {head.wave}</Link>
      <small>{atRisk ? ago(head.ageMs) : dateAndTime(head.committedAtMs)}</small>
    </>
  );
}

const COLUMNS: Column<Job>[] = [
  {
    title: 'Job',
    kind: 'prose',
    cell: (job) => (
      <>
        <Link href={jobPath(job.id)}>{job.name}</Link>
        <small>
          {job.id} · {programName(job)} · {plural(job.size, 'rank')}
        </small>
      </>
    ),
  },
  { title: 'Status', cell: ({ status }) => <StatusPill status={status} /> },
  { title: 'Safety', cell: safety },
  { title: 'Progress', cell: progress },
  { title: 'Time left', kind: 'number', cell: ({ remainingMs }) => orAbsent(remainingMs, span) },
  { title: 'At risk', kind: 'number', cell: ({ atRisk }) => orAbsent(atRisk?.ms, duration) },
  { title: 'Last wave', cell: lastWave },
  {
    title: 'Held up by',
    cell: ({ stragglers }) => (stragglers.length > 0 ? <Pill tone="warn">{rankList(stragglers)}</Pill> : ABSENT),
  },
  { title: 'Recoveries', kind: 'number', cell: ({ recoveries }) => count(recoveries) },
];

export function JobsTable({ jobs }: { jobs: Job[] }): ReactNode {
  return (
    <DataTable
      label="Jobs"
      columns={COLUMNS}
      rows={jobs}
      keyOf={({ id }) => id}
      toneOf={(job) => (job.status === 'failed' || safetyOf(job).tone === 'bad' ? 'bad' : undefined)}
    />
  );
}
