import type { ReactNode } from 'react';
import type { Job } from '#libs/client';
import { useRanks } from '../api/queries.ts';
import { Columns } from '../ui/columns.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { BalancePanel } from './balance-panel.tsx';
import { RanksTable } from './ranks-table.tsx';
import { TrafficPanel } from './traffic-panel.tsx';

export function RanksView({ job }: { job: Job }): ReactNode {
  const ranks = useRanks(job.id);
  return (
    <>
      <Columns>
        <BalancePanel ranks={ranks.data ?? []} />
        <TrafficPanel job={job} />
      </Columns>
      <Panel title="Ranks" hint="Stragglers and silent ranks come first" flush>
        <Loaded query={ranks}>{(all) => <RanksTable job={job.id} ranks={all} />}</Loaded>
      </Panel>
    </>
  );
}
