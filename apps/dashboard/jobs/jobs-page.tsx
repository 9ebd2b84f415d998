import { Button } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Layers, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { JobStatus } from '#libs/client';
import { useIsOperator } from '../api/queries.ts';
import { useClient } from '../api/session.ts';
import { Empty } from '../ui/empty.tsx';
import { FilterSelect } from '../ui/filter-select.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { forwardTurns, Pager } from '../ui/pager.tsx';
import { Panel } from '../ui/panel.tsx';
import { choiceParam, useQueryParams, wholeParam } from '../ui/query-params.ts';
import { JobsTable } from './jobs-table.tsx';

const PAGE_SIZE = 50;
const STATUSES: JobStatus[] = ['starting', 'running', 'recovering', 'suspended', 'succeeded', 'failed', 'cancelled'];

export function JobsPage(): ReactNode {
  const client = useClient();
  const isOperator = useIsOperator();
  const [params] = useQueryParams();
  const options = { status: choiceParam(params, 'status', STATUSES), cursor: wholeParam(params, 'cursor') };
  const jobs = useQuery({
    queryKey: ['jobs', options],
    queryFn: () => client.jobs({ ...options, limit: PAGE_SIZE }),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <PageHeader title="Jobs" subtitle="What is running, how far it is, and what a crash would cost">
        {isOperator && (
          <Button component={Link} href="/submit" leftSection={<Plus size={16} />}>
            Submit a job
          </Button>
        )}
      </PageHeader>
      <Panel title="Newest first" flush tools={<FilterSelect name="status" choices={STATUSES} />}>
        <Loaded query={jobs}>
          {({ items, next }) => (
            <>
              {items.length > 0 ? (
                <JobsTable jobs={items} />
              ) : (
                <Empty icon={Layers} title={options.status ? `No ${options.status} jobs` : 'No jobs yet'}>
                  Start one with <code>wavemark run program.ts -n 4</code>, and it appears here.
                </Empty>
              )}
              <Pager turns={forwardTurns(options.cursor, next)} />
            </>
          )}
        </Loaded>
      </Panel>
    </>
  );
}
