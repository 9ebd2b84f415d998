import type { ReactNode } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { useJobQuery } from '../api/queries.ts';
import { isRefusal } from '../api/session.ts';
import { OverviewView } from '../overview/overview-view.tsx';
import { RanksView } from '../ranks/ranks-view.tsx';
import { LogsView } from '../streams/logs-view.tsx';
import { OutputView } from '../streams/output-view.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { NotFound } from '../ui/not-found.tsx';
import { jobPath } from '../ui/paths.ts';
import { useQueryParams, wholeParam } from '../ui/query-params.ts';
import { WaveView } from '../wave/wave-view.tsx';
import { RestartDialog } from '../waves/restart-dialog.tsx';
import { WavesView } from '../waves/waves-view.tsx';
import { DetailsView } from './details-view.tsx';
import { JobHeader } from './job-header.tsx';
import { JobTabs } from './job-tabs.tsx';

export function JobPage({ reference }: { reference: string }): ReactNode {
  const query = useJobQuery(reference, 'job', ['job'], (client) => client.job(reference));
  const [path] = useLocation();
  const [params, change] = useQueryParams();
  const restartWave = wholeParam(params, 'restart');
  if (isRefusal(query.error, 404)) return <NotFound title={query.error.message} />;
  // Events name a job by its id, so a page that was opened by name would never hear of it.
  if (query.data && query.data.id !== reference) {
    return <Redirect replace to={path.replace(/^\/jobs\/[^/]+/, jobPath(query.data.id)) + location.search} />;
  }
  return (
    <Loaded query={query}>
      {(job) => (
        <>
          <JobHeader job={job} />
          <JobTabs job={job.id} />
          <Switch>
            <Route path="/jobs/:job">
              <OverviewView job={job} />
            </Route>
            <Route path="/jobs/:job/ranks">
              <RanksView job={job} />
            </Route>
            <Route path="/jobs/:job/waves">
              <WavesView job={job} />
            </Route>
            <Route<{ wave: string }> path={/^\/jobs\/[^/]+\/waves\/(?<wave>\d+)$/}>
              {({ wave }) => <WaveView key={wave} job={job} number={Number(wave)} />}
            </Route>
            <Route path="/jobs/:job/logs">
              <LogsView job={job} />
            </Route>
            <Route path="/jobs/:job/output">
              <OutputView job={job} />
            </Route>
            <Route path="/jobs/:job/details">
              <DetailsView job={job} />
            </Route>
            <NotFound title="There is no such page" />
          </Switch>
          {restartWave !== undefined && (
            <RestartDialog
              key={restartWave}
              job={job.id}
              wave={restartWave}
              onClose={() => change({ restart: null })}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
