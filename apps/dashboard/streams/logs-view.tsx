import type { ReactNode } from 'react';
import type { Job, LogLine } from '#libs/client';
import { FilterSelect } from '../ui/filter-select.tsx';
import { moment } from '../ui/format.ts';
import { choiceParam, useQueryParams } from '../ui/query-params.ts';
import { Line } from './line.tsx';
import { filterOf, StreamPanel } from './stream-panel.tsx';

const STREAMS = ['stdout', 'stderr'] as const;

export function LogsView({ job: { id, lastLogLine } }: { job: Job }): ReactNode {
  const [params] = useQueryParams();
  const filter = { ...filterOf(params), stream: choiceParam(params, 'stream', STREAMS) };
  return (
    <StreamPanel<LogLine>
      stream={{
        topic: 'logs',
        job: id,
        edition: 0,
        knownId: lastLogLine,
        filter,
        read: (client, options) => client.logs(id, options),
      }}
      hint="What the ranks print, in every attempt"
      fileName={`${id}.log`}
      download={(client) => client.downloadLogs(id, filter)}
      moreFilters={<FilterSelect name="stream" choices={STREAMS} />}
      line={({ atMs, line, stream, rank, attempt }) => (
        <Line
          lead={moment(atMs)}
          rank={rank}
          attempt={attempt}
          text={line}
          search={filter.search}
          isError={stream === 'stderr'}
        />
      )}
    />
  );
}
