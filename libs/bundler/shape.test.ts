import { expect, it } from 'vitest';
import { checkShape } from './shape.ts';

it.each([
  [undefined, 'has no default export. Write: export default'],
  [() => {}, 'not a plain object'],
  [{ setp() {} }, /unknown key "setp"\. Did you mean "(step|setup)"\?/],
  [{ Finish() {} }, 'Did you mean "finish"?'],
  [{ description: '' }, '"description". A program may have'],
  [{ step: 3 }, 'step must be a function, but is 3'],
  [{ on() {} }, 'on must be an object of handlers'],
  [{ on: { ping: 'x' } }, "on.ping must be a function, but is 'x'"],
  [{ classes: Map }, 'classes must be an array'],
  [{ classes: [Map, () => {}] }, 'classes[1] must be a class'],
  [{ args: [1] }, 'args must be a plain object'],
])('refuses %o', (program, message) => {
  expect(() => checkShape(program)).toThrow(message);
});

it('accepts an empty program and a full one', () => {
  expect(checkShape({})).toEqual({ defaults: {} });
  const hook = async () => {};
  const hooks = { setup: hook, init: hook, step: hook, finish: undefined, rescale: hook, on: { hook } };
  expect(checkShape({ args: { a: 1 }, classes: [Map], ...hooks })).toEqual({ defaults: { a: 1 } });
});
