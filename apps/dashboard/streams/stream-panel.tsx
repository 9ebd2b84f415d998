import { Button } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { Download, ScrollText, Search } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { Client, OutputFilter } from '#libs/client';
import { useAction } from '../api/action.ts';
import { placeOf, turnsOf } from '../api/window.ts';
import { Empty } from '../ui/empty.tsx';
import { FilterInput } from '../ui/filter-input.tsx';
import { capitalised } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Pager } from '../ui/pager.tsx';
import { Panel } from '../ui/panel.tsx';
import { useQueryParams, wholeParam } from '../ui/query-params.ts';
import { Lines } from './lines.tsx';
import { type Entry, type Stream, useStream } from './use-stream.ts';

interface Props<Item extends Entry> {
  stream: Stream<Item>;
  hint: string;
  fileName: string;
  download: (client: Client) => Promise<Blob>;
  line: (item: Item) => ReactNode;
  moreFilters?: ReactNode;
}

export function filterOf(params: URLSearchParams): OutputFilter {
  const search = params.get('search') ?? undefined;
  return { rank: wholeParam(params, 'rank'), attempt: wholeParam(params, 'attempt'), search };
}

function save(blob: Blob, download: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download }).click();
  URL.revokeObjectURL(href);
}

export function StreamPanel<Item extends Entry>(props: Props<Item>): ReactNode {
  const { stream, hint, fileName, download, line, moreFilters } = props;
  const [params] = useQueryParams();
  const place = placeOf(params);
  const query = useStream(stream, place);
  const search = useRef<HTMLInputElement>(null);
  useHotkeys([['/', () => search.current!.focus(), { preventDefault: true }]]);
  const saving = useAction(async (client) => {
    save(await download(client), fileName);
    return `Downloaded ${fileName}.`;
  });
  const isFiltered = Object.values(stream.filter).some((value) => value !== undefined);
  return (
    <Panel
      title={capitalised(stream.topic)}
      hint={hint}
      flush
      tools={
        <>
          <FilterInput ref={search} name="search" label="Search" w={220} leftSection={<Search size={14} />} />
          <FilterInput name="rank" label="Rank" isNumber />
          <FilterInput name="attempt" label="Attempt" isNumber />
          {moreFilters}
          <Button
            size="xs"
            variant="default"
            leftSection={<Download size={14} />}
            loading={saving.isPending}
            onClick={() => saving.mutate()}
          >
            Download
          </Button>
        </>
      }
    >
      <Loaded query={query}>
        {(window) => (
          <>
            {window.items.length > 0 ? (
              <Lines
                key={params.toString()}
                label={`Lines of ${stream.topic}`}
                items={window.items}
                line={line}
                startsAtTop={place.after !== undefined}
              />
            ) : (
              <Empty icon={ScrollText} title={isFiltered ? 'Nothing matches' : `No ${stream.topic} yet`} />
            )}
            <Pager turns={turnsOf(window, place)} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
