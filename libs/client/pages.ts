import type { Page } from '#libs/contracts';

const WHOLE_LIST_LIMIT = 5000;

export interface Paging {
  /** The `next` of an earlier page, or the number of the item to go on from, which is itself left out. */
  readonly cursor?: string | number | null;
  /** Default 100, at most 10,000. */
  readonly limit?: number;
}

type ReadPage<Item> = (paging: Paging) => Promise<Page<Item>>;

/**
 * Reads a list to its end, a large page at a time. It yields no empty page.
 *
 * @example
 * for await (const lines of pages((paging) => client.logs('nightly', { ...paging, rank: 0 }))) console.log(lines);
 */
export async function* pages<Item>(read: ReadPage<Item>, cursor?: Paging['cursor']): AsyncGenerator<Item[]> {
  do {
    const { items, next } = await read({ cursor, limit: WHOLE_LIST_LIMIT });
    if (items.length > 0) yield items;
    cursor = next;
  } while (cursor !== null);
}

/**
 * Reads a whole list.
 *
 * @example
 * const ranks = await all((paging) => client.ranks('nightly', paging));
 */
export async function all<Item>(read: ReadPage<Item>, cursor?: Paging['cursor']): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pages(read, cursor)) items.push(...page);
  return items;
}
