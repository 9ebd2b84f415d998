import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeError } from './index.ts';
import { evaluate, storeProject } from './project.fixture.ts';

async function throwFromLibrary(nodeOptions) {
  const stored = await storeProject({
    'main.ts': [
      `import call from 'library';`,
      `import { fail } from './lib/fail.ts';`,
      `function step(): unknown {`,
      `  const here = import.meta.url, closure = () => fail(here);`,
      `  try { call(closure); } catch (error) { return error.stack; }`,
      `}`,
      `export default step();`,
    ].join('\r\n'),
    'lib/fail.ts': `type Unused = 1;\nexport function fail(): never {\n  throw new RangeError('too far');\n}`,
    'node_modules/library/index.js': 'module.exports = (callback) => [1].map(callback);',
  });
  return { ...stored, error: Object.assign(new RangeError('too far'), { stack: await evaluate(stored, nodeOptions) }) };
}

const EXPECTED = 'RangeError: too far\n  at lib/fail.ts:3:9\n  at main.ts:4:49\n  at main.ts:5:9\n  at main.ts:7:16';
const NO_BUNDLE = { bundlePath: '/nowhere/bundle.mjs', cwd: '/' };

it("shows only the user's own frames, at their places in the source", async () => {
  const { error, bundlePath, cwd, root } = await throwFromLibrary();
  expect(describeError(error, { bundlePath, cwd })).toBe(EXPECTED);
  expect(describeError(error, { bundlePath, cwd: join(cwd, 'lib') })).toContain(`at ${cwd}/main.ts:4:49`);
  const link = join(root, 'link.mjs');
  symlinkSync(bundlePath, link);
  expect(describeError(new Error('outer', { cause: error }), { bundlePath: link, cwd })).toBe(
    `outer\nCaused by: ${EXPECTED}`,
  );
});

it('accepts a stack that Node has mapped already', async () => {
  const { error, bundlePath, cwd } = await throwFromLibrary(['--enable-source-maps']);
  expect(describeError(error, { bundlePath, cwd })).toBe(EXPECTED);
});

it('describes whatever is thrown', () => {
  const circular = new Error('round');
  circular.cause = circular;
  const unreadable = Object.defineProperty(new Error(), 'message', { get: () => undefined.x });
  const thrown = ['text', undefined, { code: 3 }, circular, new AggregateError([circular], 'all'), unreadable];
  expect(thrown.map((error) => describeError(error, NO_BUNDLE))).toEqual([
    'text',
    'Thrown: undefined',
    'Thrown: { code: 3 }',
    'round',
    'AggregateError: all\nCaused by: round',
    'An error that throws when it is read',
  ]);
  expect(describeError(new Error('x'.repeat(1e6)), NO_BUNDLE).length).toBeLessThan(3000);
});
