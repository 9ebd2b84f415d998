import { messageOf, Refusal, ValueError } from './errors.ts';
import { ERROR_TYPES, NO_PROTOTYPE, Tag } from './format.ts';
import { declaresPrivateMembers } from './private-members.ts';
import { VIEW_TYPES, type ViewType } from './views.ts';

export type ValueClass = abstract new (...args: never[]) => object;

/** A class of the runtime's own, such as a communicator kept in state, with its own way to be saved. */
export interface Extension<T extends object = object> {
  /** Shares one name space with the listed classes. */
  name: string;
  type: abstract new (...args: never[]) => T;
  save(instance: T): unknown;
  load(saved: unknown): T;
}

/** How the objects with one prototype are encoded. `className` is set when they are not direct built-ins. */
export type Kind = { readonly className?: string } & (
  | { readonly tag: (typeof Tag)['Record' | 'Array' | 'Map' | 'Set' | 'Date' | 'RegExp'] }
  | { readonly tag: typeof Tag.Boxed; readonly prototype: { valueOf(): unknown } }
  | { readonly tag: typeof Tag.Error; readonly errorType: string }
  | { readonly tag: typeof Tag.View; readonly viewType: ViewType }
  | { readonly tag: typeof Tag.Saved; readonly extension: Extension }
);

const BUILT_IN_KINDS = new Map<unknown, Kind>([
  [Object.prototype, { tag: Tag.Record }],
  [null, { tag: Tag.Record, className: NO_PROTOTYPE }],
  [Array.prototype, { tag: Tag.Array }],
  [Map.prototype, { tag: Tag.Map }],
  [Set.prototype, { tag: Tag.Set }],
  [Date.prototype, { tag: Tag.Date }],
  [RegExp.prototype, { tag: Tag.RegExp }],
  ...[Boolean, Number, String, BigInt].map(({ prototype }) => [prototype, { tag: Tag.Boxed, prototype }] as const),
  ...Array.from(ERROR_TYPES, ([errorType, { prototype }]) => [prototype, { tag: Tag.Error, errorType }] as const),
  ...VIEW_TYPES.map((viewType) => [viewType.prototype, { tag: Tag.View, viewType }] as const),
]);

const SAVE_AND_LOAD = 'Give the class a save() method and a static load(saved).';

/** The classes that a codec knows, by prototype for encoding and by name for decoding. */
export class Classes {
  private readonly kinds = new Map(BUILT_IN_KINDS);
  private readonly byName = new Map<string, ValueClass>();
  private readonly extensions = new Map<string, Extension>();
  private readonly runtimeExtensions: readonly Extension[];

  constructor(classes: readonly ValueClass[], extensions: readonly Extension[]) {
    this.runtimeExtensions = extensions;
    for (const extension of extensions) {
      this.register(extension.name, extension.type);
      this.extensions.set(extension.name, extension);
    }
    for (const [index, type] of classes.entries()) {
      if (typeof type !== 'function' || typeof type.prototype !== 'object' || !type.name) {
        throw new ValueError(`classes[${index}] is not a class with a name. List classes as in classes: [Particle].`);
      }
      this.register(type.name, type);
      const extension = ownExtension(type);
      if (extension) this.extensions.set(type.name, extension);
    }
  }

  /** Throws a `Refusal` when objects with this prototype would not come back as they were. */
  kindOf(prototype: object | null): Kind {
    let kind = this.kinds.get(prototype);
    if (kind === undefined) this.kinds.set(prototype, (kind = this.classify(prototype as object)));
    return kind;
  }

  prototypeNamed(name: string): object | null {
    if (name === NO_PROTOTYPE) return null;
    const prototype = this.classNamed(name).prototype as object;
    if (!this.kinds.has(prototype) || this.extensions.has(name)) this.checkRestorableFromFields(name, prototype);
    return prototype;
  }

  load(name: string, saved: unknown): object {
    const type = this.classNamed(name);
    const extension = this.extensions.get(name);
    if (!extension) {
      throw new ValueError(
        `The value holds what ${name}'s save() returned, but ${name} cannot load it. ${SAVE_AND_LOAD}`,
      );
    }
    let instance: unknown;
    try {
      instance = extension.load(saved);
    } catch (cause) {
      throw new ValueError(`${name}.load() threw: ${messageOf(cause)}`, '', { cause });
    }
    if (instance instanceof type) return instance;
    throw new ValueError(`${name}.load() did not return an instance of ${name}. Have it return new this(...).`);
  }

  private register(name: string, type: ValueClass): void {
    if ((this.byName.get(name) ?? type) !== type) {
      throw new ValueError(`Two classes are named ${name}, and saved values know a class by its name. Rename one.`);
    }
    this.byName.set(name, type);
  }

  private classNamed(name: string): ValueClass {
    const type = this.byName.get(name);
    if (type) return type;
    throw new ValueError(
      `The value holds an instance of ${name}, which is not listed. Add it to the program's classes.`,
    );
  }

  /** The class may have changed since the value was saved. */
  private checkRestorableFromFields(name: string, prototype: object): void {
    try {
      if (this.kindOf(prototype).tag === Tag.Saved) builtInBase(prototype, name);
    } catch (error) {
      throw new ValueError(`The value holds the fields of ${messageOf(error)}. They are not enough to restore it.`);
    }
  }

  private classify(prototype: object): Kind {
    const inherited = this.runtimeExtensions.find(
      ({ type }) => type.prototype === prototype || prototype instanceof type,
    );
    if (inherited) return { tag: Tag.Saved, extension: inherited };

    const type = constructorOf(prototype);
    if (type === undefined) throw new Refusal('an object whose prototype belongs to no class', 'Use a plain object.');
    const { name } = type;
    // Node's own errors have a hidden subclass that names a built-in as its constructor.
    if (ERROR_TYPES.get(name) === type) return { tag: Tag.Error, errorType: name };
    if (this.byName.get(name)?.prototype !== prototype) {
      if (isNative(type)) throw new Refusal(`an instance of ${name || 'a built-in'}`);
      throw new Refusal(
        `an instance of the unlisted class ${name || '(anonymous)'}`,
        `Add ${name || 'it, with a name,'} to the program's classes, or keep it out if it is a handle.`,
      );
    }
    const extension = this.extensions.get(name);
    return extension ? { tag: Tag.Saved, extension } : { ...builtInBase(prototype, name), className: name };
  }
}

/** The kind of the built-in that a class extends, provided that nothing on the way hides data. */
function builtInBase(start: object, name: string): Kind {
  for (let prototype = start; ; prototype = Object.getPrototypeOf(prototype) as object) {
    const base = BUILT_IN_KINDS.get(prototype);
    if (base) return base;
    const type = constructorOf(prototype);
    if (type === undefined) continue;
    if (isNative(type)) throw new Refusal(`an instance of ${name} (built on ${type.name})`, SAVE_AND_LOAD);
    if (declaresPrivateMembers(Function.prototype.toString.call(type))) {
      throw new Refusal(`an instance of ${name} with #private members`, SAVE_AND_LOAD);
    }
  }
}

function constructorOf(prototype: object): ValueClass | undefined {
  const type: unknown = Object.hasOwn(prototype, 'constructor') && prototype.constructor;
  return typeof type === 'function' ? (type as ValueClass) : undefined;
}

function isNative(type: ValueClass): boolean {
  return Function.prototype.toString.call(type).endsWith('{ [native code] }');
}

function ownExtension(type: ValueClass): Extension | undefined {
  const saving = type as ValueClass & { load?: (saved: unknown) => object };
  const { load } = saving;
  if (typeof load !== 'function' || !('save' in type.prototype)) return undefined;
  return {
    name: type.name,
    type,
    save: (instance) => (instance as { save(): unknown }).save(),
    load: (saved) => load.call(type, saved),
  };
}
