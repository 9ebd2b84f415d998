import type { ReactNode } from 'react';
import type { Job, Output } from '#libs/client';
import { useQueryParams } from '../ui/query-params.ts';
import { Line } from './line.tsx';
import { filterOf, StreamPanel } from './stream-panel.tsx';

export function OutputView({ job: { id, branch, lastOutput } }: { job: Job }): ReactNode {
  const filter = filterOf(useQueryParams()[0]);
  return (
    <StreamPanel<Output<string>>
      stream={{
        topic: 'output',
        job: id,
        edition: branch,
        knownId: lastOutput,
        filter,
        read: (client, options) => client.output(id, options),
      }}
      hint={`What branch ${branch} has emitted. A value appears once it is safe from a crash`}
      fileName={`${id}.jsonl`}
      download={(client) => client.downloadOutput(id, filter)}
      line={({ value, rank, attempt }) => <Line rank={rank} attempt={attempt} text={value} search={filter.search} />}
    />
  );
}
