import type { Region } from '#libs/contracts';
import { ALIGNMENT, roundUp } from './format.ts';
import { copyMemory } from './region.ts';
import { ARRAY_BUFFER, BUFFER, bufferOf, byteOffsetOf, type View, type ViewType, writeView } from './views.ts';
import type { Writer } from './writer.ts';

/** One view of the value. */
interface Entry {
  readonly view: View;
  readonly type: ViewType;
  readonly byteLength: number;
  body: Body | undefined;
  /** Where the view starts in its body. */
  byteOffset: number;
}

/** Bytes of one buffer that a run of overlapping views shows. */
interface Span {
  readonly entries: Entry[];
  readonly from: number;
  end: number;
  /** Where the span starts in its body. */
  to: number;
}

/** What becomes one ArrayBuffer: the bytes of a single view, or spans that several views share. */
interface Body {
  readonly content: Entry | { readonly buffer: ArrayBufferLike; readonly spans: Span[] };
  readonly byteLength: number;
  start: number;
  /** Counts shared bodies from 1, once the table has described this one. */
  number: number;
}

/** The bytes behind the views of one value: finds which share memory, lays them out and copies them. */
export class Bodies {
  byteLength = 0;
  private readonly entries: Entry[] = [];
  private readonly bodies: Body[] = [];

  add(view: View, type: ViewType, byteLength: number): void {
    this.entries.push({ view, type, byteLength, body: undefined, byteOffset: 0 });
  }

  /** Places the bodies, and writes one row for each view in the order they were added. */
  layOut(table: Writer): void {
    if (this.entries.length > 1) this.findSharing();
    for (const entry of this.entries) {
      entry.body ??= { content: entry, byteLength: entry.byteLength, start: -1, number: 0 };
      if (entry.body.start === 0) continue;
      entry.body.start = 0;
      this.bodies.push(entry.body);
    }
    // Largest first: an array that changes length then moves only those smaller than itself.
    if (this.bodies.length > 1) this.bodies.sort((a, b) => b.byteLength - a.byteLength);
    for (const body of this.bodies) {
      body.start = this.byteLength;
      this.byteLength += roundUp(body.byteLength, ALIGNMENT);
    }
    this.writeTable(table);
  }

  write(region: Region, offset: number): void {
    for (const { content, start, byteLength } of this.bodies) {
      const at = offset + start;
      if ('spans' in content) {
        let filled = 0;
        for (const { from, end, to } of content.spans) {
          zero(region, at + filled, at + to);
          copyMemory(region.view.buffer, at + to, content.buffer, from, end - from);
          filled = to + end - from;
        }
      } else {
        writeView(region, at, content.view, content.type, byteLength);
      }
      zero(region, at + byteLength, at + roundUp(byteLength, ALIGNMENT));
    }
  }

  private writeTable(table: Writer): void {
    let sharedCount = 0;
    for (const entry of this.entries) {
      const body = entry.body as Body;
      if (body.content === entry) {
        table.varint(0);
        table.varint(body.start);
        continue;
      }
      const isNew = body.number === 0;
      if (isNew) body.number = ++sharedCount;
      table.varint(body.number);
      if (isNew) {
        table.varint(body.start);
        table.varint(body.byteLength);
      }
      table.varint(entry.byteOffset);
    }
  }

  private findSharing(): void {
    const firstByBuffer = new Map<ArrayBufferLike, Entry>();
    const groups = new Map<Entry, Entry[]>();
    for (const entry of this.entries) {
      const buffer = bufferOf(entry.view);
      const first = firstByBuffer.get(buffer);
      if (first === undefined) firstByBuffer.set(buffer, entry);
      else if (groups.get(first)?.push(entry) === undefined) groups.set(first, [first, entry]);
    }
    for (const [first, group] of groups) shareBuffer(bufferOf(first.view), group);
  }
}

/** Gives the views of one buffer a common body that leaves out the bytes none of them shows. */
function shareBuffer(buffer: ArrayBufferLike, entries: Entry[]): void {
  if (entries.some(({ type }) => type === ARRAY_BUFFER)) {
    return join(buffer, [{ entries, from: 0, end: buffer.byteLength, to: 0 }]);
  }
  const common: Span[] = [];
  for (const span of spansOf(entries)) {
    // Whether Buffers are neighbours in Node's pool is chance, and chance must not show in the bytes.
    if (span.entries.every(({ type }) => type === BUFFER)) join(buffer, [span]);
    else common.push(span);
  }
  join(buffer, common);
}

function spansOf(entries: Entry[]): Span[] {
  const spans: Span[] = [];
  // Empty views overlap nothing. They go first, so that where they happened to be does not show.
  const rank = ({ view, byteLength }: Entry): number => (byteLength === 0 ? -1 : byteOffsetOf(view));
  for (const entry of entries.sort((a, b) => rank(a) - rank(b))) {
    const from = byteOffsetOf(entry.view);
    const last = spans.at(-1);
    if (last && last.from < last.end && from < last.end) {
      last.entries.push(entry);
      last.end = Math.max(last.end, from + entry.byteLength);
    } else {
      spans.push({ entries: [entry], from, end: from + entry.byteLength, to: 0 });
    }
  }
  return spans;
}

function join(buffer: ArrayBufferLike, spans: Span[]): void {
  if (spans.length <= 1 && (spans[0]?.entries.length ?? 0) <= 1) return;
  let byteLength = 0;
  for (const span of spans) {
    // Every typed array has to stay at a multiple of its element size.
    const alignment = span.entries.reduce((widest, { type }) => Math.max(widest, type.elementBytes), 1);
    const skew = span.from % alignment;
    span.to = roundUp(byteLength - skew, alignment) + skew;
    byteLength = span.to + span.end - span.from;
  }
  const body: Body = { content: { buffer, spans }, byteLength, start: -1, number: 0 };
  for (const { entries, from, to } of spans) {
    for (const entry of entries) {
      entry.body = body;
      entry.byteOffset = to + byteOffsetOf(entry.view) - from;
    }
  }
}

function zero(region: Region, start: number, end: number): void {
  for (let at = start; at < end; at++) region.bytes[at] = 0;
}
