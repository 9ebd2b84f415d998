import fc from 'fast-check';
import { Codec } from './index.ts';

export class Particle {
  static constructed = 0;
  x: number;
  next: unknown;
  constructor(x: number) {
    Particle.constructed++;
    this.x = x;
  }
}

export class Counter {
  #count: unknown;
  constructor(count: unknown) {
    this.#count = count;
  }
  save(): unknown {
    return this.#count;
  }
  static load(saved: unknown): Counter {
    return new this(saved);
  }
}

export const codec = new Codec({ classes: [Particle, Counter] });

/** The ways a value can go and come back. */
export function routesOf(through: Codec): [string, <T>(value: T) => T][] {
  return [
    ['bytes', <T>(value: T) => through.decodeBytes(through.encode(value, 'state')) as T],
    ['clone', <T>(value: T) => through.clone(value, 'state')],
    ['JSON', <T>(value: T) => through.fromJson(through.toJson(value, 'state')) as T],
  ];
}

export function hexOf(value: unknown, through = codec): string {
  return Buffer.from(through.encode(value, 'state')).toString('hex');
}

export const anyValue = fc.anything({
  key: fc.oneof(fc.string({ maxLength: 3 }), fc.constantFrom('$ref', '$Map', '$object', '__proto__', '7')),
  stringUnit: 'binary',
  maxDepth: 3,
  withBigInt: true,
  withBoxedValues: true,
  withDate: true,
  withMap: true,
  withSet: true,
  withNullPrototype: true,
  withSparseArray: true,
  withTypedArray: true,
});

/** One of everything, the same on every run. */
export function everything(): Record<string, unknown> {
  const buffer = new Uint8Array([1, 2, 3, 4, 5, 6, 7, 8]).buffer;
  const shared = { n: -300 };
  return {
    primitives: [undefined, null, true, false, 7, 70_000, 1.5, NaN, -0, 'é', '€', -5n],
    shared: [shared, shared, { n: 1 }],
    collections: new Map([[1, new Set(['a'])]]),
    atoms: [new Date(0), /a/g, Object(2), Object.assign([], { 2: 1 })],
    error: Object.assign(new RangeError('far'), { stack: 'here', code: 3 }),
    instances: [new Particle(1), new Counter(2), Object.create(null)],
    views: [new Float64Array([1]), Buffer.from('hi'), buffer, new Uint16Array(buffer, 2, 2)],
  };
}
