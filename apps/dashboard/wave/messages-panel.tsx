import { MailOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Message } from '#libs/client';
import { useJobQuery } from '../api/queries.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { Empty } from '../ui/empty.tsx';
import { FilterInput } from '../ui/filter-input.tsx';
import { bytes, count } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { forwardTurns, Pager } from '../ui/pager.tsx';
import { Panel } from '../ui/panel.tsx';
import { useQueryParams, wholeParam } from '../ui/query-params.ts';

const PAGE_SIZE = 25;

const COLUMNS: Column<Message>[] = [
  { title: 'Source', cell: ({ source }) => source },
  { title: 'Destination', cell: ({ destination }) => destination },
  { title: 'Tag', kind: 'prose', cell: ({ tag }) => tag },
  { title: 'Sequence', kind: 'number', cell: ({ sequence }) => count(sequence) },
  { title: 'Size', kind: 'number', cell: ({ byteLength }) => bytes(byteLength) },
  {
    title: 'Contents',
    kind: 'chart',
    cell: ({ preview }) => (preview === null ? <small>Hidden from viewers</small> : <code>{preview}</code>),
  },
];

export function MessagesPanel({ job, wave }: { job: string; wave: number }): ReactNode {
  const [params] = useQueryParams();
  const cursor = wholeParam(params, 'cursor');
  const filter = {
    source: wholeParam(params, 'source'),
    destination: wholeParam(params, 'destination'),
    tag: params.get('tag') ?? undefined,
  };
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  const messages = useJobQuery(job, 'settled', ['messages', wave, filter, cursor], (client) =>
    client.messages(job, wave, { ...filter, cursor, limit: PAGE_SIZE }),
  );
  return (
    <Panel
      title="Message log"
      hint="Sent before the wave and received after it. A restore delivers them again"
      flush
      tools={
        <>
          <FilterInput name="source" label="Source" isNumber />
          <FilterInput name="destination" label="Destination" isNumber />
          <FilterInput name="tag" label="Tag" />
        </>
      }
    >
      <Loaded query={messages}>
        {({ items, next }) => (
          <>
            {items.length > 0 ? (
              <DataTable label="Messages" columns={COLUMNS} rows={items} keyOf={(message) => items.indexOf(message)} />
            ) : (
              <Empty icon={MailOpen} title={isFiltered ? 'No message matches' : 'No message was in flight'} />
            )}
            <Pager turns={forwardTurns(cursor, next)} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
