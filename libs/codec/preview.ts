import type { Region } from '#libs/contracts';
import { NO_PROTOTYPE, Tag } from './format.ts';
import { numberText } from './json-spelling.ts';
import { parse } from './parser.ts';
import type { Sink, StoredBody } from './sink.ts';
import { hasElements, readView, type TypedArray, type ViewType } from './views.ts';
import type { Primitive } from './writer.ts';

const MAX_LENGTH = 200;
const SHOWN_ELEMENTS = 8;
const SHOWN_STRING_LENGTH = 80;
const LONG_BIGINT = 10n ** BigInt(MAX_LENGTH);
const PLAIN_KEY = /^[\w$]+$/;

/** One line of at most 200 characters about an encoded value. It needs no classes and reads only what it shows. */
export function preview(region: Region, offset: number, byteLength: number): string {
  const printer = new PreviewPrinter();
  parse(region, offset, byteLength, printer);
  const { text } = printer;
  return printer.isFull ? `${text.slice(0, MAX_LENGTH - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

class PreviewPrinter implements Sink {
  readonly maxStringLength = SHOWN_STRING_LENGTH + 1;
  text = '';
  private readonly stack: { tag: number; keys: readonly string[]; ending: string; index: number }[] = [];

  get isFull(): boolean {
    return this.text.length > MAX_LENGTH || this.stack.length > MAX_LENGTH;
  }

  primitive(value: Primitive): void {
    this.add(show(value));
  }

  reference(): void {
    this.add('(seen before)');
  }

  atom(value: object): void {
    if (Array.isArray(value)) this.add(`Array(${value.length})`);
    else if (value instanceof Date) this.add(`Date(${value.toJSON() ?? 'invalid'})`);
    else if (value instanceof RegExp) this.add(`RegExp(${show(String(value))})`);
    else this.add(`Object(${show(value.valueOf() as unknown as Primitive)})`);
  }

  view(type: ViewType, body: StoredBody, byteOffset: number, byteLength: number): void {
    const length = byteLength / type.elementBytes;
    if (!hasElements(type)) return this.add(`${type.name}(${length})`);
    const shownBytes = Math.min(length, SHOWN_ELEMENTS) * type.elementBytes;
    const head = readView(type, body.region, body.offset + byteOffset, shownBytes) as TypedArray;
    const elements = Array.from<Primitive, string>(head, show).join(', ');
    this.add(`${type.name}(${length}) [${elements}${length > SHOWN_ELEMENTS ? ', …' : ''}]`);
  }

  open(tag: number, childCount: number, keys: readonly string[], name: string): void {
    const [opening, ending] = bracketsOf(tag, childCount, name === NO_PROTOTYPE ? '' : showKey(name));
    this.add(opening);
    this.stack.push({ tag, keys, ending, index: 0 });
  }

  close(): void {
    this.text += this.stack.pop()?.ending;
  }

  private add(text: string): void {
    this.text += this.separator() + text;
  }

  private separator(): string {
    const top = this.stack.at(-1);
    if (top === undefined) return '';
    const index = top.index++;
    const comma = index > 0 ? ', ' : '';
    if (top.tag === Tag.Record || top.tag === Tag.Error) return `${comma}${showKey(top.keys[index])}: `;
    if (top.tag === Tag.Props && index > 0) return `${index === 1 ? ' {' : ', '}${showKey(top.keys[index - 1])}: `;
    return top.tag === Tag.Map && index % 2 === 1 ? ' => ' : comma;
  }
}

function bracketsOf(tag: number, childCount: number, name: string): [string, string] {
  if (tag === Tag.Record) return ['{', '}'];
  if (tag === Tag.Array) return ['[', ']'];
  if (tag === Tag.Map) return [`Map(${childCount / 2}) {`, '}'];
  if (tag === Tag.Set) return [`Set(${childCount}) {`, '}'];
  if (tag === Tag.Error) return [`${name} {`, '}'];
  if (tag === Tag.Saved) return [`${name}(`, ')'];
  return tag === Tag.Props ? ['', '}'] : [name && `${name} `, ''];
}

function show(value: Primitive): string {
  if (typeof value === 'number') return numberText(value);
  if (typeof value === 'bigint') return value < LONG_BIGINT && value > -LONG_BIGINT ? `${value}n` : '(long bigint)';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > SHOWN_STRING_LENGTH ? `${value.slice(0, SHOWN_STRING_LENGTH)}…` : value);
}

function showKey(key: string): string {
  return key.length <= SHOWN_STRING_LENGTH && PLAIN_KEY.test(key) ? key : show(key);
}
