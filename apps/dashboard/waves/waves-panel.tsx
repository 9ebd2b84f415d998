import { Waves } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WaveStatus } from '#libs/client';
import { useJobQuery } from '../api/queries.ts';
import { placeOf, readWindow, turnsOf } from '../api/window.ts';
import { Empty } from '../ui/empty.tsx';
import { FilterSelect } from '../ui/filter-select.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Pager } from '../ui/pager.tsx';
import { Panel } from '../ui/panel.tsx';
import { choiceParam, useQueryParams } from '../ui/query-params.ts';
import { WavesTable } from './waves-table.tsx';

export const WAVES_PER_PAGE = 15;
const STATUSES: WaveStatus[] = ['committed', 'running', 'abandoned', 'damaged', 'expired'];

export function WavesPanel({ job }: { job: string }): ReactNode {
  const [params] = useQueryParams();
  const status = choiceParam(params, 'status', STATUSES);
  const place = placeOf(params);
  const waves = useJobQuery(job, 'waves', ['page', status, place], (client) =>
    readWindow((paging) => client.waves(job, { ...paging, status, limit: WAVES_PER_PAGE }), place),
  );
  return (
    <Panel title="Waves" flush tools={<FilterSelect name="status" choices={STATUSES} />}>
      <Loaded query={waves}>
        {(window) => (
          <>
            {window.items.length > 0 ? (
              <WavesTable job={job} waves={window.items.toReversed()} />
            ) : (
              <Empty icon={Waves} title={status ? `No ${status} waves` : 'No waves yet'}>
                A wave is one checkpoint of the whole job.
              </Empty>
            )}
            <Pager turns={turnsOf(window, place)} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
