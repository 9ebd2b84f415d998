import type { Region } from '#libs/contracts';
import { hasIdentity, NO_PROTOTYPE, Tag } from './format.ts';
import { isJsonNumber, isSpelling, numberText } from './json-spelling.ts';
import { parse } from './parser.ts';
import type { Sink, StoredBody } from './sink.ts';
import { BUFFER, hasElements, readView, type TypedArray, type ViewType } from './views.ts';
import type { Primitive } from './writer.ts';

/** Spells an encoded value as JSON. */
export function printJson(region: Region, byteLength: number): string {
  const finder = new SharedFinder();
  parse(region, 0, byteLength, finder);
  const printer = new JsonPrinter(finder.shared);
  parse(region, 0, byteLength, printer);
  return printer.parts.join('');
}

/** Learns which objects need a label before they are printed. */
class SharedFinder implements Sink {
  readonly maxStringLength = 0;
  readonly isFull = false;
  readonly shared = new Set<number>();

  reference(number: number): void {
    this.shared.add(number);
  }

  primitive(): void {}
  atom(): void {}
  view(): void {}
  open(): void {}
  close(): void {}
}

interface Open {
  readonly tag: number;
  readonly keys: readonly string[];
  readonly ending: string;
  index: number;
}

class JsonPrinter implements Sink {
  readonly maxStringLength = Infinity;
  readonly isFull = false;
  readonly parts: string[] = [];

  private readonly shared: ReadonlySet<number>;
  private readonly labels = new Map<number, number>();
  private readonly stack: Open[] = [];
  private objectCount = 0;
  private printedBodies = 0;

  constructor(shared: ReadonlySet<number>) {
    this.shared = shared;
  }

  primitive(value: Primitive): void {
    this.parts.push(this.separator() + spellPrimitive(value));
  }

  reference(number: number): void {
    this.parts.push(`${this.separator()}{"$ref":${this.labels.get(number)}}`);
  }

  atom(value: object): void {
    this.leaf(spellAtom(value));
  }

  view(type: ViewType, body: StoredBody, byteOffset: number, byteLength: number): void {
    if (body.number === 0) return this.leaf(`{"$${type.name}":${spellContent(type, body)}}`);
    const isNew = body.number > this.printedBodies;
    if (isNew) this.printedBodies++;
    const bytes = isNew ? base64Of(body) : undefined;
    this.leaf(JSON.stringify({ $view: { type: type.name, buffer: body.number, byteOffset, byteLength, bytes } }));
  }

  open(tag: number, childCount: number, keys: readonly string[], name: string): void {
    const separator = this.separator();
    const label = hasIdentity(tag) ? this.label() : '';
    const [opening, ending] = bracketsOf(tag, childCount, keys, name);
    this.parts.push(separator + label + opening);
    this.stack.push({ tag, keys, ending: label ? `${ending}]}` : ending, index: 0 });
  }

  close(): void {
    this.parts.push((this.stack.pop() as Open).ending);
  }

  private leaf(text: string): void {
    const separator = this.separator();
    const label = this.label();
    this.parts.push(label ? `${separator}${label}${text}]}` : separator + text);
  }

  /** Counts an object, and opens its `$shared` when something refers to it. */
  private label(): string {
    const number = this.objectCount++;
    if (!this.shared.has(number)) return '';
    return `{"$shared":[${this.labels.set(number, this.labels.size + 1).size},`;
  }

  private separator(): string {
    const top = this.stack.at(-1);
    if (top === undefined) return '';
    const index = top.index++;
    const comma = index > 0 ? ',' : '';
    if (top.tag === Tag.Record || top.tag === Tag.Error) return `${comma}${JSON.stringify(top.keys[index])}:`;
    if (top.tag === Tag.Props && index > 0) return `${index === 1 ? ',{' : ','}${JSON.stringify(top.keys[index - 1])}:`;
    if (top.tag === Tag.Map && index % 2 === 0) return index > 0 ? '],[' : '[';
    return comma;
  }
}

function bracketsOf(tag: number, childCount: number, keys: readonly string[], name: string): [string, string] {
  switch (tag) {
    case Tag.Record:
      return isSpelling(keys) ? ['{"$object":{', '}}'] : ['{', '}'];
    case Tag.Array:
      return ['[', ']'];
    case Tag.Map:
      return ['{"$Map":[', childCount > 0 ? ']]}' : ']}'];
    case Tag.Set:
      return ['{"$Set":[', ']}'];
    case Tag.Error:
      return [`{"$Error":[${JSON.stringify(name)},{`, '}]}'];
    case Tag.Props:
      return ['{"$props":[', '}]}'];
    case Tag.Saved:
      return [`{"$saved":[${JSON.stringify(name)},`, ']}'];
    default:
      return [`{"$class":[${JSON.stringify(name === NO_PROTOTYPE ? null : name)},`, ']}'];
  }
}

function spellPrimitive(value: Primitive): string {
  if (value === undefined) return '{"$undefined":true}';
  if (typeof value === 'bigint') return `{"$bigint":"${value}"}`;
  if (typeof value === 'number' && !isJsonNumber(value)) return `{"$number":"${numberText(value)}"}`;
  return JSON.stringify(value);
}

function spellAtom(value: object): string {
  if (Array.isArray(value)) return `{"$holes":${value.length}}`;
  if (value instanceof Date) return JSON.stringify({ $Date: value });
  if (value instanceof RegExp) {
    return `{"$RegExp":[${[value.source, value.flags, value.lastIndex].map(spellPrimitive).join(',')}]}`;
  }
  return `{"$boxed":${spellPrimitive(value.valueOf() as unknown as Primitive)}}`;
}

function spellContent(type: ViewType, body: StoredBody): string {
  if (type === BUFFER || !hasElements(type)) return `"${base64Of(body)}"`;
  const array = readView(type, body.region, body.offset, body.byteLength) as TypedArray;
  const elements: (number | string)[] = [];
  for (const element of array) {
    if (typeof element === 'bigint') elements.push(String(element));
    else elements.push(isJsonNumber(element) ? element : numberText(element));
  }
  return JSON.stringify(elements);
}

function base64Of({ region, offset, byteLength }: StoredBody): string {
  return region.bytes.subarray(offset, offset + byteLength).toString('base64');
}
