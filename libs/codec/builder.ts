import type { Classes } from './classes.ts';
import { damaged } from './errors.ts';
import { ERROR_TYPES, hasIdentity, Tag } from './format.ts';
import { listOf } from './properties.ts';
import type { Sink, StoredBody } from './sink.ts';
import { ARRAY_BUFFER, readView, type ViewType } from './views.ts';

/** A container that is being filled. */
interface Open {
  readonly parent: Open | undefined;
  readonly tag: number;
  readonly keys: readonly string[];
  readonly name: string;
  readonly number: number;
  /** For the tags that wrap a child, that child once it has come. */
  target: unknown;
  /** A Map's key while its value is on the way, or a class's prototype. */
  held: unknown;
  index: number;
}

/** Makes a value from its parts, whether they come from bytes or from JSON. */
export class Builder implements Sink {
  readonly maxStringLength = Infinity;
  readonly isFull = false;
  result: unknown;

  private readonly classes: Classes;
  private readonly objects: unknown[] = [];
  private buffers: Map<StoredBody, ArrayBuffer> | undefined;
  private top: Open | undefined;

  constructor(classes: Classes) {
    this.classes = classes;
  }

  /** The number that the next object will get. */
  get nextNumber(): number {
    return this.objects.length;
  }

  primitive(value: unknown): void {
    const { top } = this;
    if (top === undefined) {
      this.result = value;
      return;
    }
    const index = top.index++;
    if (top.tag === Tag.Array) (top.target as unknown[])[index] = value;
    else if (top.tag === Tag.Record) setField(top, top.keys[index], value);
    else addChild(top, index, value);
  }

  reference(number: number): void {
    const object = this.objects[number];
    if (object === undefined) throw damaged('it refers to an object that it does not hold');
    this.primitive(object);
  }

  atom(value: object): void {
    this.objects.push(value);
    this.primitive(value);
  }

  view(type: ViewType, body: StoredBody, byteOffset: number, byteLength: number): void {
    if (body.number === 0) return this.atom(readView(type, body.region, body.offset, byteLength));
    let buffer = (this.buffers ??= new Map()).get(body) as ArrayBuffer | undefined;
    if (buffer === undefined) {
      buffer = readView(ARRAY_BUFFER, body.region, body.offset, body.byteLength) as ArrayBuffer;
      this.buffers.set(body, buffer);
    }
    this.atom(type.over(buffer, byteOffset, byteLength / type.elementBytes));
  }

  open(tag: number, childCount: number, keys: readonly string[], name: string): void {
    const parent = this.top;
    const isInstance = tag === Tag.Record && parent?.tag === Tag.Class;
    const target: unknown = isInstance
      ? Object.create(parent.held as object | null)
      : emptyContainer(tag, childCount, name);
    const held = tag === Tag.Class ? this.classes.prototypeNamed(name) : isInstance;
    this.top = { parent, tag, keys, name, number: this.objects.length, target, held, index: 0 };
    if (hasIdentity(tag)) this.objects.push(target);
  }

  close(): void {
    const { parent, tag, name, number, target, held } = this.top as Open;
    this.top = parent;
    if (tag === Tag.Saved) return this.primitive((this.objects[number] = this.classes.load(name, target)));
    // A subclass of a built-in gets its prototype last, so that no method of the program's runs while it is filled.
    if (tag === Tag.Class && Object.getPrototypeOf(target) !== held)
      Reflect.setPrototypeOf(target as object, held as object);
    this.primitive(target);
  }
}

function emptyContainer(tag: number, childCount: number, name: string): object | undefined {
  if (tag === Tag.Record) return {};
  if (tag === Tag.Array) return listOf(childCount);
  if (tag === Tag.Map) return new Map();
  if (tag === Tag.Set) return new Set();
  return tag === Tag.Error ? emptyError(name) : undefined;
}

function emptyError(name: string): Error {
  const type = ERROR_TYPES.get(name);
  if (type === undefined) throw damaged(`${name} is not a type of error`);
  const error = new Error();
  delete error.stack;
  return Object.setPrototypeOf(error, type.prototype) as Error;
}

function setField({ target, held: isInstance }: Open, key: string, value: unknown): void {
  const record = target as Record<string, unknown>;
  // Assignment would run an inherited setter.
  if (isInstance ? key in record : key === '__proto__') define(record, key, value, true);
  else record[key] = value;
}

function addChild(open: Open, index: number, value: unknown): void {
  const { tag, target, keys } = open;
  if (tag === Tag.Map) {
    if (index % 2 === 0) open.held = value;
    else (target as Map<unknown, unknown>).set(open.held, value);
  } else if (tag === Tag.Set) {
    (target as Set<unknown>).add(value);
  } else if (tag === Tag.Error) {
    define(target, keys[index], value, false);
  } else if (index === 0) {
    open.target = value;
  } else {
    define(target, keys[index - 1], value, true);
  }
}

function define(target: unknown, key: string, value: unknown, enumerable: boolean): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}
