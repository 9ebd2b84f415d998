import type { Region } from '#libs/contracts';
import { asDamage, damaged } from './errors.ts';
import { ALIGNMENT, isPrimitiveTag, TABLE_LENGTH_BYTES, Tag } from './format.ts';
import { readFirstTag, readHeaderCode, readHeaderLength } from './header.ts';
import { NO_KEYS } from './properties.ts';
import { Reader } from './reader.ts';
import { readShape } from './shapes.ts';
import { arrayOfHoles, regExpOf, type Sink, type StoredBody } from './sink.ts';
import { ARRAY_BUFFER, type ViewType, viewTypeAt } from './views.ts';

/** Hands the parts of an encoded value to a sink. Throws only `ValueError`. */
export function parse(region: Region, offset: number, byteLength: number, sink: Sink): void {
  const tag = readFirstTag(region, offset, byteLength);
  const end = offset + byteLength;
  try {
    if (tag === Tag.LoneView) {
      const type = readLoneType(region, offset, byteLength);
      const body = { region, offset: offset + ALIGNMENT, byteLength: byteLength - ALIGNMENT, number: 0 };
      sink.view(type, body, 0, body.byteLength);
    } else if (tag === Tag.Bodies) {
      const bodyBytes = readHeaderLength(region, offset, byteLength);
      const reader = new Reader().open(region, offset + ALIGNMENT + bodyBytes, end);
      const tableBytes = region.view.getUint32(reader.skip(TABLE_LENGTH_BYTES), true);
      const tableOffset = reader.skip(tableBytes);
      const rows = new Reader().open(region, tableOffset, tableOffset + tableBytes);
      new Parser(reader, sink, new Table(rows, region, offset + ALIGNMENT, bodyBytes)).run();
    } else {
      new Parser(new Reader().open(region, offset + 1, end), sink, undefined).run();
    }
  } catch (error) {
    throw asDamage(error);
  }
}

/** Checks the header of a lone view, whose bytes are the rest of the encoding. */
export function readLoneType(region: Region, offset: number, byteLength: number): ViewType {
  const bodyBytes = readHeaderLength(region, offset, byteLength);
  const type = viewTypeAt(readHeaderCode(region, offset));
  if (bodyBytes !== byteLength - ALIGNMENT || !isWhole(bodyBytes, type)) throw damaged('an array has the wrong length');
  return type;
}

function isWhole(byteLength: number, type: ViewType): boolean {
  // The low bits survive the cut to 32.
  return (byteLength & (type.elementBytes - 1)) === 0;
}

/** Says, view by view, where the bytes are. */
class Table {
  private readonly rows: Reader;
  private readonly region: Region;
  private readonly bodiesOffset: number;
  private readonly bodyBytes: number;
  private readonly shared: StoredBody[] = [];
  private claimedBytes = 0;

  constructor(rows: Reader, region: Region, bodiesOffset: number, bodyBytes: number) {
    this.rows = rows;
    this.region = region;
    this.bodiesOffset = bodiesOffset;
    this.bodyBytes = bodyBytes;
  }

  next(type: ViewType, byteLength: number, sink: Sink): void {
    const { rows, shared } = this;
    const number = rows.varint();
    if (number === shared.length + 1) shared.push(this.claim(rows.varint(), rows.varint(), number));
    const body = number === 0 ? this.claim(rows.varint(), byteLength, 0) : shared[number - 1];
    const byteOffset = number === 0 ? 0 : rows.varint();
    const fits =
      body !== undefined &&
      (type === ARRAY_BUFFER ? byteLength === body.byteLength : byteOffset + byteLength <= body.byteLength);
    if (!fits || !isWhole(byteLength, type) || !isWhole(byteOffset, type))
      throw damaged('an array has the wrong length');
    sink.view(type, body, byteOffset, byteLength);
  }

  /** Counting what is claimed keeps damaged rows from having one body copied many times. */
  private claim(start: number, byteLength: number, number: number): StoredBody {
    this.claimedBytes += byteLength;
    if (Math.max(this.claimedBytes, start + byteLength) > this.bodyBytes) throw damaged('an array lies outside it');
    return { region: this.region, offset: this.bodiesOffset + start, byteLength, number };
  }
}

class Parser {
  private readonly reader: Reader;
  private readonly sink: Sink;
  private readonly table: Table | undefined;
  private readonly shapes: (readonly string[])[] = [];
  /** How many children the innermost container still awaits, and the same for those around it. */
  private awaited = 1;
  private outer: { readonly awaited: number; readonly outer: Parser['outer'] } | undefined;

  constructor(reader: Reader, sink: Sink, table: Table | undefined) {
    this.reader = reader;
    this.sink = sink;
    this.table = table;
  }

  run(): void {
    const { reader, sink } = this;
    while (!sink.isFull) {
      if (this.awaited > 0) {
        this.awaited--;
        const tag = reader.byte();
        if (isPrimitiveTag(tag)) sink.primitive(reader.primitive(tag, sink.maxStringLength));
        else this.object(tag);
      } else if (this.outer === undefined) {
        return reader.close();
      } else {
        this.awaited = this.outer.awaited;
        this.outer = this.outer.outer;
        sink.close();
      }
    }
  }

  private object(tag: number): void {
    const { reader, sink } = this;
    switch (tag) {
      case Tag.Record:
        return this.keyed(tag, 0, '');
      case Tag.Array:
      case Tag.Set:
        return this.open(tag, reader.count(), NO_KEYS, '');
      case Tag.Map:
        return this.open(tag, reader.count() * 2, NO_KEYS, '');
      case Tag.View:
        if (this.table === undefined) throw damaged('an array has no bytes');
        return this.table.next(viewTypeAt(reader.varint()), reader.varint(), sink);
      case Tag.Reference:
        return sink.reference(reader.varint());
      case Tag.Class:
      case Tag.Saved:
        return this.open(tag, 1, NO_KEYS, this.name());
      case Tag.Props:
        return this.keyed(tag, 1, '');
      case Tag.Error:
        return this.keyed(tag, 0, this.name());
      case Tag.Holes:
        return sink.atom(arrayOfHoles(reader.varint()));
      case Tag.Date:
        return sink.atom(new Date(reader.number()));
      case Tag.RegExp:
        return sink.atom(regExpOf(reader.string(), reader.string(), reader.number()));
      case Tag.Boxed:
        return sink.atom(Object(reader.primitive(reader.byte(), sink.maxStringLength)) as object);
      default:
        throw damaged(`tag ${tag} is out of place`);
    }
  }

  private name(): string {
    const names = readShape(this.reader, this.shapes);
    if (names.length !== 1) throw damaged('a class has no name');
    return names[0];
  }

  private keyed(tag: number, leadingChildren: number, name: string): void {
    const keys = readShape(this.reader, this.shapes);
    this.open(tag, leadingChildren + keys.length, keys, name);
  }

  private open(tag: number, childCount: number, keys: readonly string[], name: string): void {
    this.outer = { awaited: this.awaited, outer: this.outer };
    this.awaited = childCount;
    this.sink.open(tag, childCount, keys, name);
  }
}
