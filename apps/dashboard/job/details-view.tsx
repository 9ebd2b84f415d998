import type { ReactNode } from 'react';
import type { Job } from '#libs/client';
import { Facts } from '../ui/facts.tsx';
import { ABSENT, capitalised, count, dateAndTime, orAbsent } from '../ui/format.ts';
import { Panel } from '../ui/panel.tsx';
import { describeSchedule } from './job-words.ts';

export function DetailsView({ job }: { job: Job }): ReactNode {
  return (
    <Panel title="Settings">
      <Facts
        facts={[
          ['Id', job.id],
          ['Program', job.program],
          ['Working directory', job.cwd],
          ['Arguments', <pre key="args">{JSON.stringify(job.args, null, 2)}</pre>],
          ['Environment', job.envNames.join(', ') || ABSENT],
          ['Ranks', count(job.size)],
          ['Seed', job.seed],
          ['Protection', capitalised(describeSchedule(job))],
          ['Waves kept', count(job.keep)],
          ['Transport', job.transport],
          ['Branch', job.branch],
          ['Submitted', dateAndTime(job.createdAtMs)],
          ['Ended', orAbsent(job.endedAtMs, dateAndTime)],
        ]}
      />
    </Panel>
  );
}
