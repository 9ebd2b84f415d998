import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { ProgramError, bundleProgram } from './index.ts';
import { evaluate, run, storeProject, writeProject } from './project.fixture.ts';

describe('a bundle', () => {
  it('runs after its sources are gone', async () => {
    const stored = await storeProject({
      'main.ts': [
        '\uFEFF#!/usr/bin/env node',
        `import { defineProgram } from 'wavemark';`,
        `import data from './data.json' with { type: 'json' };`,
        `import { twice } from './twice.js';`,
        `import library from 'library';`,
        `const late: number = await Promise.resolve(twice(data.n));`,
        `export default defineProgram({ args: { late, library } });`,
      ].join('\r\n'),
      'data.json': '\uFEFF{ "n": 4 }',
      'twice.ts': 'export const twice = (n: number) => 2 * n;',
      'node_modules/library/index.js': `module.exports = require('path').basename('/a/b');`,
      'node_modules/wavemark/index.js': `throw new Error('another installation');`,
    });
    rmSync(stored.cwd, { recursive: true });
    expect(await evaluate(stored)).toEqual({ args: { late: 8, library: 'b' } });
    expect(stored.warnings).toEqual([]);
  });

  it.each([
    ['main.js', `module.exports = require('wavemark').defineProgram({ args: {} });`],
    ['main.js', `Object.defineProperty(exports, '__esModule', { value: true }); exports.default = { args: {} };`],
    ['main.mjs', `export default { args: {} };`],
  ])('has the default export of %s: %s', async (name, text) => {
    expect(await run({ [name]: text })).toEqual({ args: {} });
  });

  it('holds a large real library', async () => {
    const zod = JSON.stringify(join(createRequire(import.meta.url).resolve('zod/package.json'), '../index.js'));
    const text = `import { z } from ${zod}; export default z.object({ at: z.date() }).parse({ at: new Date() });`;
    expect(await run({ 'main.ts': text })).toEqual({ at: new Date(1000).toJSON() });
  });

  it('can be made from UTF-16', async () => {
    expect(await run({ 'main.ts': Buffer.from(`\uFEFFexport default 'é' as string;`, 'utf16le') })).toBe('é');
  });

  it("leaves alone variables that have the names of the bundler's helpers", async () => {
    const text = `const __require = () => 1, __name = (f, n) => n;
      export default (() => [{ __require }.__require(), __name(() => {}, 'x')])();`;
    expect(await run({ 'main.js': text })).toEqual([1, 'x']);
  });

  it('tells each file where its own source is', async () => {
    const stored = await storeProject({
      'main.ts': `
        import { createRequire } from 'node:module';
        import inner from './lib/inner.cjs';
        const require = createRequire(import.meta.url);
        const { url, dirname, filename } = import.meta;
        const { lazy } = await import('./lib/lazy.ts');
        export default [url, dirname, filename, import.meta.resolve('./x'), require('./n.json'), lazy, ...inner];`,
      'n.json': '1',
      'lib/n.json': '2',
      'lib/lazy.ts': 'export const lazy = import.meta.dirname;',
      'lib/inner.cjs': `module.exports = [__dirname, __filename, require.resolve('./n.json'), require(['.', 'n'].join('/'))];`,
    });
    const { cwd, path } = stored;
    const lib = join(cwd, 'lib');
    expect(await evaluate(stored)).toEqual([
      pathToFileURL(path).href,
      cwd,
      path,
      pathToFileURL(join(cwd, 'x')).href,
      1,
      lib,
      lib,
      join(lib, 'inner.cjs'),
      join(lib, 'n.json'),
      2,
    ]);
  });

  it('keeps names when two files use the same one, without wrapping closures', async () => {
    const declarations = `
      class Cell { static self = Cell; #mass = 1; static has = (x) => #mass in x; }
      function Old() {}
      function kernel() { const closure = (() => 1) as () => number; function inner() {} return [closure.name, inner.name]; }
      const Made = (() => { class Cell {} return Cell; })();
      const names = [Cell.name, Old.name, kernel.name, Made.name, ...kernel(), Cell.has(new Cell())];`;
    const stored = await storeProject({
      'main.ts': `import other from './other.ts'; ${declarations} export default [names, other];`,
      'other.ts': `${declarations} export default names;`,
    });
    const names = ['Cell', 'Old', 'kernel', 'Cell', 'closure', 'inner', true];
    expect(await evaluate(stored)).toEqual([names, names]);
    expect(stored.code).toContain('#mass in x');
    expect(stored.code).not.toMatch(/"closure"|"inner"/);
  });

  it('leaves native addons outside, and still loads them', async () => {
    const require = createRequire(import.meta.url);
    require('@napi-rs/blake-hash');
    const addon = readFileSync(Object.keys(require.cache).find((path) => /blake.*\.node$/.test(path)));
    const stored = await storeProject({
      'main.ts': `
        import loose from './loose.node';
        import { hash } from 'native';
        export default [loose.blake3, hash, require('native').hash].map((blake3) => blake3('abc').length);`,
      'loose.node': addon,
      'node_modules/native/binding.gyp': '{}',
      'node_modules/native/index.js': `exports.hash = module.require('./build/native.node').blake3;`,
      'node_modules/native/build/native.node': addon,
    });
    expect(await evaluate(stored)).toEqual([32, 32, 32]);
    expect(stored.warnings).toEqual([expect.stringContaining('loose.node'), expect.stringContaining('modules/native')]);
  });

  it('comes with warnings about the source', async () => {
    const { warnings, path } = await storeProject({ 'main.js': 'export default { a: 1, a: 2 };' });
    expect(warnings).toEqual([`${path}:1:24: Duplicate key "a" in object literal`]);
  });
});

describe('a mistake', () => {
  it.each([
    ['nothing.ts', 'nothing.ts does not exist.'],
    ['folder.ts', 'folder.ts is a directory.'],
    ['main.py', 'main.py is not TypeScript or JavaScript.'],
    ['syntax.ts', 'syntax.ts:2:19: Unexpected ";"'],
    ['marked.ts', 'marked.ts:1:11: Unexpected ";"'],
    ['imports.ts', 'imports.ts:1:8: Could not resolve "absent". Check the name'],
    ['indirect.ts', 'syntax.ts:2:19'],
    ['regex.ts', 'regex.ts:2:16: Invalid regular expression'],
  ])('in %s is a ProgramError', async (name, message) => {
    const { cwd } = writeProject({
      'folder.ts/a.ts': '',
      'main.py': '',
      'syntax.ts': `\r\nconst a = 'ééé' + ;`,
      'marked.ts': '\uFEFFconst a = ;',
      'imports.ts': `import 'absent';`,
      'indirect.ts': `import './syntax.ts';`,
      'regex.ts': `\nexport default /(/;`,
    });
    const error = await bundleProgram(join(cwd, name)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ProgramError);
    expect(error.message).toContain(join(cwd, message));
  });
});
