import { keepPreviousData, useQuery, useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import type { Client, LogFilter, Page } from '#libs/client';
import { useClient } from '../api/session.ts';
import { type Place, readWindow, type Window } from '../api/window.ts';

const WINDOW_SIZE = 200;

export interface Entry {
  id: number;
}

/** Logs or output. */
export interface Stream<Item extends Entry> {
  topic: 'logs' | 'output';
  job: string;
  /** Changes when what was read is void. */
  edition: number;
  /** No newer than the newest item that a read would find. */
  knownId: number;
  filter: LogFilter;
  read: (
    client: Client,
    options: LogFilter & { order: 'asc' | 'desc'; cursor?: number; limit: number },
  ) => Promise<Page<Item>>;
}

type Tail<Item> = Window<Item> & { searchedToId: number };

export function useStream<Item extends Entry>(
  { topic, job, edition, knownId, filter, read }: Stream<Item>,
  place: Place,
): UseQueryResult<Window<Item>> {
  const client = useClient();
  const cache = useQueryClient();
  const isTail = (place.before ?? place.after) === undefined;
  const queryKey = [job, isTail ? topic : 'settled', topic, edition, filter, place];
  const readAt = (at: Place): Promise<Window<Item>> =>
    readWindow((paging) => read(client, { ...filter, ...paging, limit: WINDOW_SIZE }), at);
  const searched = (window: Window<Item>): Tail<Item> => ({
    ...window,
    searchedToId: Math.max(knownId, window.items.at(-1)?.id ?? 0),
  });

  // Following reads only what is new, so that a search does not go through a million lines again and again.
  const queryFn = async (): Promise<Tail<Item>> => {
    const shown = isTail ? cache.getQueryData<Tail<Item>>(queryKey) : undefined;
    const fresh = shown && (await readAt({ after: shown.searchedToId }));
    if (!shown || fresh?.newer !== null) return searched(await readAt(place));
    const all = [...shown.items, ...fresh.items];
    const items = all.slice(-WINDOW_SIZE);
    return searched({ items, older: all.length > WINDOW_SIZE ? String(items[0].id) : shown.older, newer: null });
  };
  return useQuery({ queryKey, queryFn, placeholderData: keepPreviousData, structuralSharing: false });
}
