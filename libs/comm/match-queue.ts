import type { Tag } from '#libs/contracts';
import { Fifo } from './fifo.ts';

export const ANY_SOURCE = -1;
export const ANY_TAG = -1;

/** Where a message comes from, or, with wildcards, what a receive accepts. */
export interface Pattern {
  readonly context: number;
  readonly source: number;
  readonly tag: Tag;
}

/** A pattern that can wait in one `MatchQueue`. It is no base class, because V8 is slow to construct derived ones. */
export interface Entry<Item> extends Pattern {
  previous: Item | undefined;
  next: Item | undefined;
  /** Its place in the queue's order, or -1 while it is in none. */
  order: number;
}

export function overlap(a: Pattern, b: Pattern): boolean {
  return (
    a.context === b.context &&
    (a.source === b.source || a.source === ANY_SOURCE || b.source === ANY_SOURCE) &&
    (a.tag === b.tag || a.tag === ANY_TAG || b.tag === ANY_TAG)
  );
}

function keyOf(context: number, source: number, tag: Tag): string {
  return `${context} ${source}${typeof tag === 'string' ? '"' : ' '}${tag}`;
}

function ownKey({ context, source, tag }: Pattern): string[] {
  return [keyOf(context, source, tag)];
}

function keysThatAccept({ context, source, tag }: Pattern): string[] {
  return [source, ANY_SOURCE].flatMap((from) => [keyOf(context, from, tag), keyOf(context, from, ANY_TAG)]);
}

/** Most searches end within a few entries, where a scan beats any index. */
const SCAN_LIMIT = 48;

/** Waiting messages, or waiting receives, in order. Finding the first match takes constant time on average. */
export class MatchQueue<Item extends Entry<Item>> {
  size = 0;
  first: Item | undefined = undefined;
  private last: Item | undefined = undefined;
  private nextOrder = 0;
  /** Built when a scan runs long. Removed entries linger in it, so it is dropped when they outnumber the rest. */
  private index: Map<string, Fifo<Item>> | undefined = undefined;
  private staleCount = 0;

  constructor(private readonly holds: 'messages' | 'receives') {}

  *[Symbol.iterator](): Generator<Item> {
    for (let item = this.first; item; item = item.next) yield item;
  }

  push(item: Item): void {
    item.order = this.nextOrder++;
    item.previous = this.last;
    if (this.last) this.last.next = item;
    else this.first = item;
    this.last = item;
    this.size++;
    if (this.index) this.addTo(this.index, item);
  }

  remove(item: Item): void {
    const { previous, next } = item;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    item.previous = item.next = undefined;
    item.order = -1;
    if (--this.size === 0) this.nextOrder = 0;
    if (this.index && ++this.staleCount > this.size) this.index = undefined;
  }

  find(pattern: Pattern): Item | undefined {
    let item = this.first;
    for (let left = SCAN_LIMIT; item && left > 0; left--, item = item.next) if (overlap(item, pattern)) return item;
    return item && this.lookUp(pattern);
  }

  private lookUp(pattern: Pattern): Item | undefined {
    if (!this.index) {
      this.index = new Map();
      this.staleCount = 0;
      for (const item of this) this.addTo(this.index, item);
    }
    let earliest: Item | undefined;
    for (const key of this.holds === 'messages' ? ownKey(pattern) : keysThatAccept(pattern)) {
      const bucket = this.index.get(key);
      while (bucket?.first?.order === -1) bucket.shift();
      const item = bucket?.first;
      if (item && (!earliest || item.order < earliest.order)) earliest = item;
    }
    return earliest;
  }

  private addTo(index: Map<string, Fifo<Item>>, item: Item): void {
    for (const key of this.holds === 'messages' ? keysThatAccept(item) : ownKey(item)) {
      let bucket = index.get(key);
      if (!bucket) index.set(key, (bucket = new Fifo()));
      bucket.push(item);
    }
  }
}
