import fc from 'fast-check';
import { expect, it } from 'vitest';
import { resolveArguments } from './arguments.ts';

const defaults = { size: 1, big: 1n, fast: false, name: '', list: [1], table: {}, any: null, when: new Date(0) };

it.each([
  ['size', '1e6', 1e6],
  ['size', '1_000_000', 1e6],
  ['size', '-.5', -0.5],
  ['big', '9_007_199_254_740_993', 9007199254740993n],
  ['big', '-5n', -5n],
  ['fast', 'true', true],
  ['fast', 'false', false],
  ['name', '007', '007'],
  ['name', '', ''],
  ['list', '[2,"a"]', [2, 'a']],
  ['table', '{"a":1}', { a: 1 }],
  ['any', '12', 12],
  ['any', 'null', null],
  ['any', 'text', 'text'],
])('reads --arg %s=%s', (name, text, value) => {
  expect(resolveArguments(defaults, {}, { [name]: text }).values).toEqual({ ...defaults, [name]: value });
});

it.each([
  ...['', ' ', '12abc', '1__0', '1,000', 'NaN', '1e999'].map((text) => ['size', text]),
  ...['', '1.5'].map((text) => ['big', text]),
  ...['{}', '[1e999]', '[1'].map((text) => ['list', text]),
  ...['[]', 'null'].map((text) => ['table', text]),
  ['fast', '1'],
  ['when', '0'],
])('refuses --arg %s=%s', (name, text) => {
  expect(() => resolveArguments(defaults, {}, { [name]: text })).toThrow(`Argument "${name}" (received '${text}')`);
});

it.each([{ size: '1' }, { size: null }, { name: 7 }, { fast: 'true' }, { big: 2 ** 60 }, { list: {} }])(
  'refuses the JSON %j',
  (args) => {
    expect(() => resolveArguments(defaults, args, {})).toThrow(/must be .* arguments are: size, big/);
  },
);

it('names an unknown argument, the nearest one and the known ones', () => {
  expect(() => resolveArguments({ size: 1, rounds: 2 }, {}, { round: '3' })).toThrow(
    `Unknown argument "round" (received '3'). Did you mean "rounds"? The program's arguments are: size, rounds.`,
  );
  expect(() => resolveArguments({}, { toString: 1 }, {})).toThrow('Unknown argument "toString"');
});

it('gives the same values again from its stored overrides', () => {
  const texts = fc.record(
    {
      size: fc.oneof(fc.constant('-0'), fc.double({ noNaN: true, noDefaultInfinity: true }).map(String)),
      big: fc.bigInt().map(String),
      name: fc.string(),
      list: fc.json().map((text) => `[${text}]`),
      any: fc.oneof(fc.json(), fc.string()),
    },
    { requiredKeys: [] },
  );
  const property = fc.property(texts, (argText) => {
    const first = resolveArguments(defaults, {}, argText);
    expect(resolveArguments(defaults, JSON.parse(JSON.stringify(first.overrides)), {})).toEqual(first);
  });
  fc.assert(property, { seed: 1 });
});
