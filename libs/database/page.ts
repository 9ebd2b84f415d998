import type { OrderedQuery, Page } from '#libs/contracts';

/** A page ends early once its items hold this much text. */
const PAGE_CHARACTERS = 4 * 2 ** 20;
/** A search reads about this much for one page. */
const SEARCH_BYTES = 3 * 2 ** 20;

/** Takes one page from rows that are read on demand. */
export function takePage<Row>(
  rows: Iterable<Row>,
  limit: number,
  cursorOf: (row: Row) => number,
  charactersOf: (row: Row) => number = (): number => 0,
): Page<Row> {
  const items: Row[] = [];
  let characters = 0;
  for (const row of rows) {
    if (items.length === limit || characters >= PAGE_CHARACTERS) {
      return { items, next: String(cursorOf(items.at(-1)!)) };
    }
    items.push(row);
    characters += charactersOf(row);
  }
  return { items, next: null };
}

/** Rows that a search reads together. */
export interface Stretch<Row> {
  readonly matches: Iterable<Row>;
  /** What reading it costs, as bytes of text. */
  readonly costBytes: number;
  /** The cursor that goes on after it. */
  readonly end: number;
}

/** Takes one page of matches. It ends early rather than keep the event loop from the jobs. */
export function takeMatches<Row extends { id: number }>(
  stretches: Iterable<Stretch<Row>>,
  limit: number,
  charactersOf: (row: Row) => number,
): Page<Row> {
  let stoppedAt: string | null = null;
  function* matches(): Generator<Row> {
    let spentBytes = 0;
    for (const stretch of stretches) {
      yield* stretch.matches;
      if ((spentBytes += stretch.costBytes) < SEARCH_BYTES) continue;
      stoppedAt = String(stretch.end);
      return;
    }
  }
  const { items, next } = takePage(matches(), limit, ({ id }): number => id, charactersOf);
  return { items, next: next ?? stoppedAt };
}

/** The keys that a page may hold lie between these two. */
export function boundsOf({ order, cursor }: Pick<OrderedQuery, 'order' | 'cursor'>): { above: number; below: number } {
  const open = { above: 0, below: Number.MAX_SAFE_INTEGER };
  return cursor === undefined ? open : { ...open, [order === 'asc' ? 'above' : 'below']: cursor };
}

/** For `LIKE :pattern ESCAPE '!'`. Null when there is nothing to look for. */
export function likePattern(search: string | undefined): string | null {
  return search ? `%${search.replaceAll(/[!%_]/g, '!$&')}%` : null;
}

export function mapPage<From, To>({ items, next }: Page<From>, convert: (item: From) => To): Page<To> {
  return { items: items.map(convert), next };
}
