import type { ReactNode } from 'react';
import { useHistoryState } from 'wouter/use-browser-location';
import type { Job } from '#libs/client';
import { useIsOperator } from '../api/queries.ts';
import { plural } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { StatusPill } from '../ui/status-pill.tsx';
import { JobActions } from './job-actions.tsx';
import { describeSchedule, programName } from './job-words.ts';

export function JobHeader({ job }: { job: Job }): ReactNode {
  const isOperator = useIsOperator();
  const warnings = useHistoryState<{ warnings?: string[] } | null>()?.warnings ?? [];
  const facts = [job.id, programName(job), plural(job.size, 'rank'), describeSchedule(job), `attempt ${job.attempt}`];
  return (
    <>
      <PageHeader title={job.name} badge={<StatusPill status={job.status} />} subtitle={facts.join(' · ')}>
        {isOperator && <JobActions job={job} />}
      </PageHeader>
      {job.error !== null && (
        <Notice tone="bad" title="The job failed">
          <pre>{job.error}</pre>
        </Notice>
      )}
      {warnings.length > 0 && (
        <Notice tone="warn" title="The program has warnings">
          <pre>{warnings.join('\n')}</pre>
        </Notice>
      )}
    </>
  );
}
