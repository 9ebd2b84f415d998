import { expect, it } from 'vitest';
import { evaluate, run, storeProject } from './project.fixture.ts';

async function expectEach(expressions, expected, preamble = '') {
  const members = expressions.map((expression) => `${JSON.stringify(expression)}: ${expression}`);
  expect(await run({ 'main.js': `${preamble}\nexport default { ${members.join(',\n')} };` })).toEqual(
    Object.fromEntries(expressions.map((expression) => [expression, expected])),
  );
}

it('sends each spelling of Math.random to the ambient', async () => {
  await expectEach(
    ['Math.random()', `Math['random']()`, 'random()', 'M.random()', 'globalThis.Math.random()', 'root.Math.random()'],
    0.25,
    'const { random } = Math, M = Math, root = global;',
  );
});

it('sends each spelling of the date to the ambient', async () => {
  await expectEach(
    ['Date.now()', '+new Date()', '+new Date', 'Date.parse(Date())', '+new Stamp()', 'now()', '+new globalThis.Date()'],
    1000,
    'const { now } = Date; class Stamp extends Date {}',
  );
});

it('sends each spelling of performance.now to the ambient', async () => {
  await expectEach(
    [
      'performance.now()',
      'globalThis.performance?.now()',
      'imported.now()',
      'hooks.performance.now()',
      'taken.now()',
      `require('perf_hooks').performance.now()`,
      `(await import('perf_hooks')).performance.now()`,
    ],
    7,
    `import hooks, { performance as imported } from 'node:perf_hooks'; const { performance: taken } = globalThis;`,
  );
});

it('reaches libraries that look for the global object', async () => {
  const files = {
    'main.ts': `export { default } from 'library';`,
    'node_modules/library/index.js': `
      var root = typeof global == 'object' && global && global.Object === Object && global;
      (function (context) {
        var Math = context.Math, Date = context.Date;
        module.exports = [Math.random(), Math.floor(1.5), Date.now(), context['performance'].now()];
      })(root);`,
  };
  expect(await run(files)).toEqual([0.25, 1, 1000, 7]);
});

it('changes nothing else', async () => {
  await expectEach(
    [
      'Object.getPrototypeOf(new Date()) === real.Date.prototype',
      'new real.Date() instanceof Date && new Stamp() instanceof Stamp && !(new Date() instanceof Stamp)',
      'structuredClone(new Date(5)).constructor === Date',
      `+new Date(5) === 5 && isNaN(new Date(undefined)) && Date.UTC(1970) === 0 && Date.name === 'Date'`,
      `String(Math) === '[object Math]' && Object.keys(Math).length === 0`,
      `performance.mark('a').name === 'a' && performance.timeOrigin > 0 && typeof PerformanceObserver === 'function'`,
      'real.Date.now() > 1000 && real.Math.random() !== 0.25 && real.performance.now() !== 7',
      `(root.added = 1) === real.added && 'added' in root && root.process === process && root.global === globalThis`,
      `(performance = root.performance = { now: () => 1 }).now() === performance.now() && real.performance.now() > 1`,
    ],
    true,
    `import { PerformanceObserver } from 'perf_hooks';
     const real = Function('return this')(), root = globalThis;
     class Stamp extends Date {}`,
  );
});

it("leaves the user's own variables alone", async () => {
  const files = {
    'main.ts': `
      import other from './other.ts';
      const performance = { now: () => 'a' }, Math = { random: () => 'b', sqrt: () => 'c' };
      class Date { static now = () => Date.name; }
      export default [performance.now(), Math.random(), Math.sqrt(), Date.now(), ...other];`,
    'other.ts': 'export default [performance.now(), Math.random(), Math.sqrt(9), Date.now()];',
  };
  expect(await run(files)).toEqual(['a', 'b', 'c', 'Date', 7, 0.25, 3, 1000]);
});

it('puts nothing between the program and the rest of Math or globalThis', async () => {
  const stored = await storeProject({ 'main.ts': 'globalThis.side = 9; export default Math.sqrt(globalThis.side);' });
  expect(stored.code).toMatch(/= Math\.sqrt\(globalThis +\.side\)/);
  expect(await evaluate(stored)).toBe(3);
});
