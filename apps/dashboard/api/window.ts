import type { Page } from '#libs/client';
import type { Turn } from '../ui/pager.tsx';
import { FIRST_PAGE, wholeParam } from '../ui/query-params.ts';

/** Where in a numbered list a view is. With neither, it is at the newest end. */
export interface Place {
  before?: number;
  after?: number;
}

export interface Window<Item> {
  /** Oldest first. */
  items: Item[];
  older: string | null;
  newer: string | null;
}

export type ReadPage<Item> = (paging: { order: 'asc' | 'desc'; cursor?: number }) => Promise<Page<Item>>;

export function placeOf(params: URLSearchParams): Place {
  return { before: wholeParam(params, 'before'), after: wholeParam(params, 'after') };
}

export async function readWindow<Item>(read: ReadPage<Item>, { before, after }: Place): Promise<Window<Item>> {
  if (after !== undefined) {
    const { items, next } = await read({ order: 'asc', cursor: after });
    return { items, older: after > 0 ? String(after + 1) : null, newer: next };
  }
  const { items, next } = await read({ order: 'desc', cursor: before });
  return { items: items.toReversed(), older: next, newer: before ? String(before - 1) : null };
}

export function turnsOf({ older, newer }: Window<unknown>, { before, after }: Place): Turn[] {
  return [
    ['Oldest', older === null ? null : { ...FIRST_PAGE, after: '0' }],
    ['Older', older === null ? null : { ...FIRST_PAGE, before: older }],
    ['Newer', newer === null ? null : { ...FIRST_PAGE, after: newer }],
    ['Newest', (before ?? after) === undefined ? null : FIRST_PAGE],
  ];
}
