import { types } from 'node:util';
import { Bodies } from './bodies.ts';
import type { Classes, Extension, Kind } from './classes.ts';
import { Refusal } from './errors.ts';
import { Tag } from './format.ts';
import type { Frame } from './frame.ts';
import { Identities } from './identities.ts';
import { isJsonNumber, isSpelling } from './json-spelling.ts';
import { extraKeysOf, extraKeysOfArray, hiddenEntriesOf, NO_KEYS, refuseSymbolKeys, valuesOf } from './properties.ts';
import { ShapeWriter } from './shapes.ts';
import { ARRAY_BUFFER, hasElements, type TypedArray, type View, type ViewType } from './views.ts';
import type { Primitive, Writer } from './writer.ts';

const { isProxy } = types;

/** Decides what each part of a value is and writes its structure. Bytes, JSON and previews all start from this. */
export class Walker {
  /** The views of the last value, if it had any. */
  bodies: Bodies | undefined;
  /** Whether `JSON.stringify` would lose nothing of the last value. */
  isPlainJson = true;

  private readonly writer: Writer;
  private readonly classes: Classes;
  private readonly identities = new Identities();
  private readonly shapes = new ShapeWriter();
  private frame: Frame | undefined;
  /** Instances whose saved form is being written. They will not exist until all of it has been read. */
  private readonly saving = new Set<unknown>();

  constructor(writer: Writer, classes: Classes) {
    this.writer = writer;
    this.classes = classes;
  }

  walk(root: unknown): void {
    this.isPlainJson = true;
    this.value(root);
    if (typeof root !== 'object') return;
    while (this.frame !== undefined) this.advance(this.frame);
    this.forget();
  }

  /** Ends a walk that threw, and says where it was. */
  abandon(): Frame | undefined {
    const { frame } = this;
    this.frame = undefined;
    this.saving.clear();
    this.forget();
    return frame;
  }

  private forget(): void {
    this.identities.clear();
    this.shapes.clear();
  }

  private enter(tag: number, items: readonly unknown[], keys: readonly string[], count = items.length): void {
    if (count > 0) this.frame = { parent: this.frame, tag, items, keys, count, index: 0 };
  }

  /** Writes items until one of them is a container or none is left. */
  private advance(frame: Frame): void {
    const { items, count } = frame;
    const isCallers = frame.tag === Tag.Array;
    while (frame.index < count) {
      const index = frame.index++;
      // To speed up a `[]` that sees many kinds of array, V8 may box every number in the caller's.
      this.value(isCallers ? items.at(index) : items[index]);
      if (this.frame !== frame) return;
    }
    if (frame.tag === Tag.Saved) this.saving.delete(frame.items[1]);
    this.frame = frame.parent;
  }

  private value(value: unknown): void {
    if (typeof value === 'number') {
      if (!isJsonNumber(value)) this.isPlainJson = false;
      this.writer.number(value);
    } else if (typeof value === 'string') {
      this.writer.string(value);
    } else if (typeof value === 'object' && value !== null) {
      this.object(value);
    } else if (typeof value === 'function') {
      throw new Refusal('a function');
    } else if (typeof value === 'symbol') {
      throw new Refusal('a symbol', 'Use a string instead.');
    } else {
      if (value === undefined || typeof value === 'bigint') this.isPlainJson = false;
      this.writer.primitive(value as Primitive);
    }
  }

  private object(object: object): void {
    const number = this.identities.meet(object);
    if (number !== undefined) return this.reference(object, number);
    if (isProxy(object)) throw new Refusal('a Proxy', 'Use the object behind it.');
    const prototype = Object.getPrototypeOf(object) as object | null;
    if (prototype === Object.prototype) return this.record(object);
    if (prototype === Array.prototype) return this.array(object as unknown[]);
    this.isPlainJson = false;
    const kind = this.classes.kindOf(prototype);
    if (kind.className !== undefined) this.named(Tag.Class, kind.className);
    this.instance(object, kind);
  }

  private reference(object: object, number: number): void {
    if (this.saving.has(object)) {
      throw new Refusal('the instance whose save() led here', 'Leave it out of what save() returns.');
    }
    this.isPlainJson = false;
    this.writer.counted(Tag.Reference, number);
  }

  private instance(object: object, kind: Kind): void {
    switch (kind.tag) {
      case Tag.Record:
        return this.record(object);
      case Tag.Array:
        return this.array(object as unknown[]);
      case Tag.View:
        return this.view(object as View, kind.viewType, kind.className !== undefined);
      case Tag.Saved:
        return this.saved(object, kind.extension);
      case Tag.Error:
        return this.error(object, kind.errorType);
      case Tag.Map:
        return this.map(object);
      case Tag.Set:
        this.extras(object, 0);
        return this.list(Tag.Set, Array.from(Set.prototype.values.call(object)));
      case Tag.Date:
        this.extras(object, 0);
        return this.atom(Tag.Date, Date.prototype.getTime.call(object));
      case Tag.RegExp:
        return this.regExp(object as RegExp);
      case Tag.Boxed:
        return this.boxed(object, kind.prototype.valueOf.call(object) as Primitive);
    }
  }

  private record(object: object): void {
    refuseSymbolKeys(object);
    const keys = Object.getOwnPropertyNames(object);
    if (isSpelling(keys)) this.isPlainJson = false;
    this.keyed(Tag.Record, object, keys);
  }

  private array(array: readonly unknown[]): void {
    if (!Array.isArray(array)) throw new Refusal('an imitation of an array', 'Use a real array.');
    const extraKeys = extraKeysOfArray(array);
    if (extraKeys !== NO_KEYS) {
      this.isPlainJson = false;
      this.props(array, extraKeys ?? Object.keys(array));
    }
    if (extraKeys === undefined) this.writer.counted(Tag.Holes, array.length);
    // `advance` relies on `at`, which a subclass or a property may have replaced.
    else this.list(Tag.Array, array.at === Array.prototype.at ? array : Object.values(array).slice(0, array.length));
  }

  private map(map: object): void {
    const items: unknown[] = [];
    Map.prototype.forEach.call(map, (value, key) => items.push(key, value));
    this.extras(map, 0);
    this.writer.counted(Tag.Map, items.length / 2);
    this.enter(Tag.Map, items, NO_KEYS);
  }

  private view(view: View, type: ViewType, isSubclass: boolean): void {
    if (type === ARRAY_BUFFER && (view as { resizable?: boolean }).resizable) {
      throw new Refusal('a resizable ArrayBuffer', 'Use one of fixed length.');
    }
    if (isSubclass) this.extras(view, hasElements(type) ? (view as TypedArray).length : 0);
    const { byteLength } = view;
    this.writer.counted(Tag.View, type.code);
    this.writer.varint(byteLength);
    (this.bodies ??= new Bodies()).add(view, type, byteLength);
  }

  private saved(instance: object, extension: Extension): void {
    this.named(Tag.Saved, extension.name);
    this.saving.add(instance);
    // The second item is not written: it tells `advance` whose saved form has ended.
    this.enter(Tag.Saved, [extension.save(instance), instance], NO_KEYS, 1);
  }

  private error(error: object, errorType: string): void {
    const { keys, values } = hiddenEntriesOf(error);
    this.props(error, Object.keys(error));
    this.named(Tag.Error, errorType);
    this.shapes.write(this.writer, keys);
    this.enter(Tag.Error, values, keys);
  }

  private regExp(pattern: RegExp): void {
    this.extras(pattern, 0);
    this.atom(Tag.RegExp, pattern.source);
    this.writer.string(pattern.flags);
    this.writer.number(pattern.lastIndex);
  }

  private boxed(box: object, value: Primitive): void {
    this.extras(box, typeof value === 'string' ? value.length : 0);
    this.atom(Tag.Boxed, value);
  }

  private extras(object: object, elementCount: number): void {
    refuseSymbolKeys(object);
    this.props(object, extraKeysOf(object, elementCount));
  }

  /** Goes before the built-in that has these properties. Its frame lies lower, so their values come after. */
  private props(object: object, keys: readonly string[]): void {
    if (keys.length > 0) this.keyed(Tag.Props, object, keys);
  }

  private keyed(tag: number, object: object, keys: readonly string[]): void {
    this.writer.byte(tag);
    this.shapes.write(this.writer, keys);
    this.enter(tag, valuesOf(object, keys), keys);
  }

  private list(tag: number, items: readonly unknown[]): void {
    this.writer.counted(tag, items.length);
    this.enter(tag, items, NO_KEYS);
  }

  private named(tag: number, name: string): void {
    this.writer.byte(tag);
    this.shapes.write(this.writer, [name]);
  }

  private atom(tag: number, value: Primitive): void {
    this.writer.byte(tag);
    this.writer.primitive(value);
  }
}
