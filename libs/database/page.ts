import type { Page } from '#libs/contracts';

/** A page ends early once its items hold this much text. */
const PAGE_CHARACTERS = 4 * 2 ** 20;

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

export function mapPage<From, To>({ items, next }: Page<From>, convert: (item: From) => To): Page<To> {
  return { items: items.map(convert), next };
}
