import type { ReactNode } from 'react';
import type { Job } from '#libs/client';
import { placeOf } from '../api/window.ts';
import { useQueryParams } from '../ui/query-params.ts';
import { AttemptsPanel } from './attempts-panel.tsx';
import { HistoryPanel } from './history-panel.tsx';
import { TimelinePanel } from './timeline-panel.tsx';
import { WAVES_PER_PAGE, WavesPanel } from './waves-panel.tsx';

export function WavesView({ job }: { job: Job }): ReactNode {
  const [params] = useQueryParams();
  const { before, after } = placeOf(params);
  return (
    <>
      <TimelinePanel job={job.id} before={after === undefined ? before : after + WAVES_PER_PAGE + 1} />
      <HistoryPanel job={job.id} />
      <WavesPanel job={job.id} />
      <AttemptsPanel job={job.id} />
    </>
  );
}
