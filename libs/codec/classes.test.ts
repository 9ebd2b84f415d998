import { describe, expect, test } from 'vitest';
import { Codec, regionOf, ValueError } from './index.ts';
import { codec, Counter, Particle, routesOf } from './values.fixture.ts';

class Tally extends Map {
  total = 1;
  override set() {
    throw new Error('must not run');
  }
}
class Row extends Array {}
class Vector extends Float64Array {
  unit = 'm';
}
class Failure extends Error {}
class Guarded {
  set x(_value) {
    throw new Error('must not run');
  }
}
class Secret {
  #value = 1;
  peek() {
    return this.#value;
  }
}
class Heir extends Secret {}
class Painter {
  static #made = 0;
  colour = `#fff this.#x ${Painter.#made++}`;
}
class Later extends Promise {}
abstract class Handle {
  id = 5;
}
class RealHandle extends Handle {}

const wide = new Codec({
  classes: [Particle, Counter, Tally, Row, Vector, Failure, Guarded, Secret, Heir, Painter, Later],
  extensions: [
    { name: 'handle', type: Handle, save: ({ id }) => id, load: (id) => Object.assign(new RealHandle(), { id }) },
  ],
});

describe.each(routesOf(wide))('through %s', (_name, trip) => {
  test('instances come back without their constructors running', () => {
    const particle = new Particle(2);
    particle.next = particle;
    const before = Particle.constructed;
    const copy = trip(particle);
    expect(copy).toStrictEqual(particle);
    expect(copy.next).toBe(copy);
    expect(Particle.constructed).toBe(before);
  });

  test('subclasses of built-ins, and fields that shadow a setter', () => {
    const tally = Map.prototype.set.call(new Tally(), 1, 2);
    const guarded = Object.defineProperty(new Guarded(), 'x', { value: 1, enumerable: true });
    const values = [tally, Row.of(1, 2), new Vector([1]), new Failure('no'), guarded, new Painter(), new RealHandle()];
    expect(trip(values)).toStrictEqual(values);
    expect(trip(new Vector(1)).unit).toBe('m');
  });

  test('save and load carry private fields, and the instance stays shared', () => {
    const counter = new Counter([new Counter(3n)]);
    const [first, second] = trip([counter, counter]);
    expect(first).toBe(second);
    expect(first.save()[0].save()).toBe(3n);
  });
});

const loop = [];
loop.push(new Counter(loop));

test.each([
  [
    { cells: [0, { update() {} }] },
    'state.cells[1].update',
    /is a function and cannot be saved. Build it in setup\(\)/,
  ],
  [{ 'a b': new Map([['k', new Set([Symbol('s')])]]) }, 'state["a b"].get("k").values()[0]', /a symbol/],
  [{ [Symbol('s')]: 1 }, 'state[Symbol(s)]', /symbol key/],
  [{ a: Object.defineProperty({}, 'b', { get: () => 1, enumerable: true }) }, 'state.a.b', /getter/],
  [Object.defineProperty({}, 'b', { value: 1 }), 'state.b', /non-enumerable/],
  [[Promise.resolve()], 'state[0]', /Promise/],
  [[new WeakMap()], 'state[0]', /WeakMap/],
  [[new SharedArrayBuffer(1)], 'state[0]', /SharedArrayBuffer/],
  [[new Proxy({}, {})], 'state[0]', /Proxy/],
  [[Object.create({ a: 1 })], 'state[0]', /no class/],
  [[Object.create(Map.prototype)], 'state[0]', /cannot be saved/],
  [[new (class Stranger extends Set {})()], 'state[0]', /Add Stranger to the program's classes/],
  [new (class Stranger extends Uint8Array {})(1), 'state', /unlisted class Stranger/],
  [[new Secret()], 'state[0]', /#private/],
  [[new Heir()], 'state[0]', /#private/],
  [[new Later(() => {})], 'state[0]', /built on Promise/],
  [Object.assign([[1]], { extra: () => 1 }), 'state.extra', /function/],
  [loop[0], 'state.save()[0]', /whose save\(\) led here/],
])('refusal %# names its path and leaves the codec usable', (value, path, message) => {
  const fresh = new Codec().encode({ a: [{ a: 1 }] }, 'state');
  const error = expect.objectContaining({ name: 'ValueError', path, message: expect.stringMatching(message) });
  expect(() => wide.prepare([new Uint8Array(3), value, () => 1], 'state')).toThrow(ValueError);
  expect(() => wide.prepare(value, 'state')).toThrow(error);
  expect(() => wide.toJson(value, 'state')).toThrow(error);
  const region = regionOf(new ArrayBuffer(wide.prepare({ a: [{ a: 1 }] }, 'state')));
  wide.write(region, 0);
  expect(new Uint8Array(region.bytes)).toEqual(fresh);
});

test('the advice suits a message, and a deep path is cut short', () => {
  expect(() => codec.clone(() => 1, 'message')).toThrow('message is a function and cannot be sent. Use plain data');
  let list = { bad: Symbol('s') };
  for (let i = 0; i < 10_000; i++) list = { next: list };
  expect(() => codec.encode(list, 'state')).toThrow(/^state(\.next){20}…\(9961 more\)…(\.next){19}\.bad is/);
});

test('classes are known by name', () => {
  const Fixed = class Particle {};
  const bytes = codec.encode(new Particle(1), 'state');
  expect(new Codec({ classes: [Fixed] }).decodeBytes(bytes)).toBeInstanceOf(Fixed);
  expect(() => new Codec().decodeBytes(bytes)).toThrow(/Particle, which is not listed/);
  expect(() => new Codec({ classes: [Fixed, Particle] })).toThrow(/Two classes are named Particle/);
  expect(() => new Codec({ classes: [undefined] })).toThrow(/classes\[0\]/);
});

test('fields do not restore a class that has since gained private ones', () => {
  expect(() => codec.fromJson('{"$class":["Counter",{"count":1}]}')).toThrow(/not enough to restore/);
});

test('other calls may come between prepare and write, and inside save and load', () => {
  class Packed {
    save() {
      return nested.encode({ inner: 1 }, 'state');
    }
    static load(bytes) {
      return Object.assign(new Packed(), nested.decodeBytes(bytes));
    }
  }
  const nested = new Codec({ classes: [Packed] });
  const region = regionOf(new ArrayBuffer(nested.prepare({ outer: 1 }, 'state')));
  expect(nested.clone([new Packed(), 'after'], 'state')).toEqual([{ inner: 1 }, 'after']);
  nested.write(region, 0);
  expect(nested.decodeBytes(region.bytes)).toEqual({ outer: 1 });
});
