import { inspect } from 'node:util';
import { Builder } from './builder.ts';
import type { Classes } from './classes.ts';
import { asDamage, damaged } from './errors.ts';
import { NO_PROTOTYPE, Tag } from './format.ts';
import { isSpelling } from './json-spelling.ts';
import { NO_KEYS } from './properties.ts';
import { regionOf } from './region.ts';
import { arrayOfHoles, regExpOf, type StoredBody } from './sink.ts';
import { BUFFER, hasElements, readView, type View, VIEW_TYPES, type ViewType } from './views.ts';

type Fields = Record<string, unknown>;

const MAY_HOLD_SPELLING = /"(?:\$|\\u0024)/;
const NOT_LABELLED = new Set(['$undefined', '$number', '$bigint', '$ref', '$shared']);
const SPECIAL_NUMBERS = new Map<unknown, number>([
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['-0', -0],
]);

/** Reads the JSON spelling. Throws only `ValueError`. */
export function parseJson(text: string, classes: Classes): unknown {
  try {
    const tree: unknown = JSON.parse(text);
    return MAY_HOLD_SPELLING.test(text) ? new JsonParser(classes).run(tree) : tree;
  } catch (error) {
    throw asDamage(error);
  }
}

class JsonParser {
  private readonly builder: Builder;
  private readonly stack: { readonly children: readonly unknown[]; index: number }[] = [];
  private readonly numbersByLabel = new Map<unknown, number>();
  private readonly bodies = new Map<unknown, StoredBody>();

  constructor(classes: Classes) {
    this.builder = new Builder(classes);
  }

  run(tree: unknown): unknown {
    this.node(tree);
    for (let top = this.stack.at(-1); top; top = this.stack.at(-1)) {
      if (top.index < top.children.length) {
        this.node(top.children[top.index++]);
      } else {
        this.stack.pop();
        this.builder.close();
      }
    }
    return this.builder.result;
  }

  private node(node: unknown): void {
    if (typeof node !== 'object' || node === null) return this.builder.primitive(node);
    if (Array.isArray(node)) return this.open(Tag.Array, node);
    const keys = Object.keys(node);
    if (isSpelling(keys)) this.spelling(keys[0], (node as Fields)[keys[0]]);
    else this.open(Tag.Record, Object.values(node), keys);
  }

  private spelling(key: string, content: unknown): void {
    const { builder } = this;
    switch (key) {
      case '$object':
        return this.keyed(Tag.Record, [], content);
      case '$Map':
        return this.open(Tag.Map, asList(content).flatMap(asPair));
      case '$Set':
        return this.open(Tag.Set, asList(content));
      case '$ref':
        return builder.reference(this.numbersByLabel.get(content) ?? -1);
      case '$view':
        return this.sharedView(asFields(content));
      case '$shared':
      case '$class':
      case '$saved':
      case '$props':
      case '$Error':
        return this.pair(key, ...asPair(content));
      case '$undefined':
      case '$number':
      case '$bigint':
        return builder.primitive(primitiveOf({ [key]: content }));
      default:
        return builder.atom(atomOf(key, content));
    }
  }

  private pair(key: string, first: unknown, second: unknown): void {
    if (key === '$props') return this.keyed(Tag.Props, [first], second);
    if (key === '$Error') return this.keyed(Tag.Error, [], second, asString(first));
    if (key === '$saved') return this.open(Tag.Saved, [second], NO_KEYS, asString(first));
    if (key === '$class') return this.open(Tag.Class, [second], NO_KEYS, asString(first ?? NO_PROTOTYPE));
    const keys = Object.keys(Array.isArray(second) ? {} : asFields(second));
    if (isSpelling(keys) && NOT_LABELLED.has(keys[0])) mismatch('a new object', second);
    this.numbersByLabel.set(first, this.builder.nextNumber);
    this.node(second);
  }

  private sharedView({ type: name, buffer, byteOffset, byteLength, bytes }: Fields): void {
    if (bytes !== undefined) this.bodies.set(buffer, bodyOf(bytes));
    const body = this.bodies.get(buffer);
    if (body === undefined) throw damaged('a $view has no bytes');
    const type = viewTypeNamed(asString(name));
    if (asCount(byteLength) % type.elementBytes !== 0) mismatch(`the byteLength of a ${type.name}`, byteLength);
    this.builder.view(type, body, asCount(byteOffset), asCount(byteLength));
  }

  private keyed(tag: number, leading: readonly unknown[], content: unknown, name = ''): void {
    const fields = asFields(content);
    this.open(tag, leading.concat(Object.values(fields)), Object.keys(fields), name);
  }

  private open(tag: number, children: readonly unknown[], keys = NO_KEYS, name = ''): void {
    this.builder.open(tag, children.length, keys, name);
    this.stack.push({ children, index: 0 });
  }
}

function primitiveOf(node: unknown): unknown {
  if (typeof node !== 'object' || node === null) return node;
  if ('$undefined' in node) return undefined;
  if ('$bigint' in node) return bigintOf(node.$bigint);
  return numberOf((node as Fields).$number);
}

function atomOf(key: string, content: unknown): object {
  if (key === '$holes') return arrayOfHoles(asCount(content));
  if (key === '$boxed') return Object(primitiveOf(content) ?? mismatch('a primitive', content)) as object;
  if (key === '$Date') {
    const date = new Date(content === null ? NaN : asString(content));
    return content === null || !Number.isNaN(date.getTime()) ? date : mismatch('a date', content);
  }
  if (key !== '$RegExp') return viewOf(viewTypeNamed(key.slice(1)), content);
  const [source, flags, lastIndex] = asList(content);
  return regExpOf(asString(source), asString(flags), numberOf(primitiveOf(lastIndex)));
}

function viewOf(type: ViewType, content: unknown): View {
  if (type === BUFFER || !hasElements(type)) {
    const { region, offset, byteLength } = bodyOf(content);
    return readView(type, region, offset, byteLength);
  }
  const elements = asList(content);
  const array = type.allocate(elements.length) as unknown as Record<number, number | bigint>;
  const elementOf = type.name.startsWith('Big') ? bigintOf : numberOf;
  const mayRound = type.name.startsWith('Float');
  for (let i = 0; i < elements.length; i++) {
    const element = elementOf(elements[i]);
    array[i] = element;
    if (!mayRound && array[i] !== element) mismatch(`an element of ${type.name}`, elements[i]);
  }
  return array as unknown as View;
}

function bodyOf(base64: unknown): StoredBody {
  const bytes = Buffer.from(asString(base64), 'base64');
  // Node passes over characters that are not base64.
  if (bytes.toString('base64') !== base64) mismatch('base64', base64);
  return { region: regionOf(bytes.buffer), offset: bytes.byteOffset, byteLength: bytes.length, number: 1 };
}

function viewTypeNamed(name: string): ViewType {
  return VIEW_TYPES.find((type) => type.name === name) ?? mismatch('an array type of this version of Node', name);
}

function numberOf(node: unknown): number {
  return typeof node === 'number' ? node : (SPECIAL_NUMBERS.get(node) ?? mismatch('a number', node));
}

function bigintOf(node: unknown): bigint {
  return /^-?\d+$/.test(asString(node)) ? BigInt(node as string) : mismatch('a string of digits', node);
}

function asString(node: unknown): string {
  return typeof node === 'string' ? node : mismatch('a string', node);
}

function asCount(node: unknown): number {
  return typeof node === 'number' && Number.isInteger(node) && node >= 0 ? node : mismatch('a count', node);
}

function asList(node: unknown): unknown[] {
  return Array.isArray(node) ? node : mismatch('an array', node);
}

function asPair(node: unknown): [unknown, unknown] {
  return asList(node).length === 2 ? (node as [unknown, unknown]) : mismatch('a pair', node);
}

function asFields(node: unknown): Fields {
  const isRecord = typeof node === 'object' && node !== null && !Array.isArray(node);
  return isRecord ? (node as Fields) : mismatch('an object', node);
}

function mismatch(expected: string, node: unknown): never {
  const found = inspect(node, { depth: 0, maxArrayLength: 4, maxStringLength: 40, breakLength: Infinity });
  throw damaged(`${found.slice(0, 100)} stands where ${expected} belongs`);
}
