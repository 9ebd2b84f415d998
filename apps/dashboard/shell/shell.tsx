import { useDocumentVisibility } from '@mantine/hooks';
import { type ReactNode, useEffect } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { useLiveUpdates } from '../api/live.ts';
import { JobPage } from '../job/job-page.tsx';
import { JobsPage } from '../jobs/jobs-page.tsx';
import { SubmitPage } from '../jobs/submit-page.tsx';
import { moment } from '../ui/format.ts';
import { NotFound } from '../ui/not-found.tsx';
import { Notice } from '../ui/notice.tsx';
import { CrashGuard } from './crash-guard.tsx';
import styles from './shell.module.css';
import { TopBar } from './top-bar.tsx';

export function Shell(): ReactNode {
  const staleSinceMs = useLiveUpdates(useDocumentVisibility() === 'visible');
  const isStale = staleSinceMs !== null;
  const [path] = useLocation();
  useEffect(() => {
    scrollTo(0, 0);
  }, [path]);
  return (
    <>
      <TopBar isStale={isStale} />
      <main id="content" tabIndex={-1} className={styles.content} data-stale={isStale || undefined}>
        {isStale && (
          <div className={styles.stale}>
            <Notice tone="bad" title="The control plane does not answer">
              This page shows how things stood at {moment(staleSinceMs)}. It reconnects by itself.
            </Notice>
          </div>
        )}
        <CrashGuard>
          <Switch>
            <Route path="/" component={JobsPage} />
            <Route path="/submit" component={SubmitPage} />
            <Route path="/jobs/:job/*?">{({ job }) => <JobPage key={job} reference={job} />}</Route>
            <NotFound title="There is no such page" />
          </Switch>
        </CrashGuard>
      </main>
    </>
  );
}
