import type { ReactNode } from 'react';
import type { Job } from '#libs/client';
import { Columns } from '../ui/columns.tsx';
import { TimelinePanel } from '../waves/timeline-panel.tsx';
import { Answers } from './answers.tsx';
import { ChartsPanel } from './charts-panel.tsx';
import { JobFigures } from './job-figures.tsx';
import { RestorePoints } from './restore-points.tsx';
import { ResultPanel } from './result-panel.tsx';

export function OverviewView({ job }: { job: Job }): ReactNode {
  return (
    <>
      <Answers job={job} />
      <JobFigures job={job} />
      {job.status === 'succeeded' && <ResultPanel job={job.id} />}
      <TimelinePanel job={job.id} />
      <Columns>
        <ChartsPanel job={job.id} />
        <RestorePoints job={job} />
      </Columns>
    </>
  );
}
