import { damaged } from './errors.ts';
import { MAX_NUMBERED_SHAPE_KEYS, MAX_NUMBERED_SHAPES } from './format.ts';
import type { Reader } from './reader.ts';
import type { Snippet } from './snippet.ts';
import type { Writer } from './writer.ts';

/** A larger trie is dropped between values. A long key counts as several nodes. */
const KEPT_NODES = 4096;
const RECENT_BITS = 8;

/** Key lists that were read lately, by a hash of their length and first bytes. */
const recentShapes = Array.from<{ snippet: Snippet; keys: readonly string[] } | undefined>({
  length: 2 ** RECENT_BITS,
});

/** A node of a trie of key lists. */
class Shape {
  /** The encoding in which `number` was given. In any other it means nothing. */
  epoch = -1;
  number = 0;
  /** Its keys, as they were last written. */
  snippet: Snippet | undefined;
  children: Map<string, Shape> | undefined;
  recentKey = '';
  recentChild: Shape | undefined;
}

/** Writes a key list as twice its length and its keys, or, when it has a number, as twice that plus one. */
export class ShapeWriter {
  private root = new Shape();
  private nodeCount = 0;
  private epoch = 0;
  private numbered = 0;

  clear(): void {
    this.epoch++;
    this.numbered = 0;
    if (this.nodeCount <= KEPT_NODES) return;
    this.root = new Shape();
    this.nodeCount = 0;
  }

  write(writer: Writer, keys: readonly string[]): void {
    const hasRoom = this.numbered < MAX_NUMBERED_SHAPES;
    const shape = keys.length <= MAX_NUMBERED_SHAPE_KEYS ? this.find(keys, hasRoom) : undefined;
    if (shape?.epoch === this.epoch) return writer.varint(shape.number * 2 + 1);
    if (shape !== undefined && hasRoom) {
      shape.epoch = this.epoch;
      shape.number = this.numbered++;
    }
    writer.varint(keys.length * 2);
    if (shape?.snippet !== undefined) return writer.snippet(shape.snippet);
    const start = writer.length;
    for (const key of keys) writer.string(key);
    if (shape !== undefined) shape.snippet = writer.snippetSince(start);
  }

  private find(keys: readonly string[], mayAdd: boolean): Shape | undefined {
    let shape = this.root;
    for (const key of keys) {
      if (shape.recentChild === undefined || shape.recentKey !== key) {
        let child = shape.children?.get(key);
        if (child === undefined) {
          if (!mayAdd) return undefined;
          (shape.children ??= new Map()).set(key, (child = new Shape()));
          this.nodeCount += 1 + (key.length >>> 6);
        }
        shape.recentKey = key;
        shape.recentChild = child;
      }
      shape = shape.recentChild;
    }
    return shape;
  }
}

/** Reads a key list. `numbered` holds the lists of this encoding that have a number. */
export function readShape(reader: Reader, numbered: (readonly string[])[]): readonly string[] {
  const code = reader.varint();
  if (code % 2 === 1) {
    const keys = numbered[(code - 1) / 2];
    if (keys === undefined) throw damaged('it uses a key list that it does not hold');
    return keys;
  }
  const keys = readKeys(reader, code / 2);
  if (keys.length <= MAX_NUMBERED_SHAPE_KEYS && numbered.length < MAX_NUMBERED_SHAPES) numbered.push(keys);
  return keys;
}

function readKeys(reader: Reader, count: number): readonly string[] {
  const slot = Math.imul(reader.peekWord() ^ count, 0x9e3779b1) >>> (32 - RECENT_BITS);
  const recent = recentShapes[slot];
  if (recent?.keys.length === count && reader.skipSnippet(recent.snippet)) return recent.keys;
  const start = reader.skip(0);
  const keys: string[] = [];
  while (keys.length < count) keys.push(reader.string());
  const snippet = reader.snippetSince(start);
  if (snippet !== undefined) recentShapes[slot] = { snippet, keys };
  return keys;
}
