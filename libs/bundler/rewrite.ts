// What esbuild cannot be told to do is done to its output. Each edit keeps its length, so the source map stays right.
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'acorn';
import type { AnyNode, CallExpression, Comment, Node } from 'acorn';
import { ancestor } from 'acorn-walk';
import { GLOBAL_STAND_IN, REPLACED_GLOBALS } from './globals.ts';

/** Reserves the bundle's first line for the declarations that `rewrite` adds. */
export const BANNER = '// wavemark';

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** `inputs` are the bundle's files as esbuild names them: relative to `directory`. */
export function rewrite(code: string, inputs: ReadonlySet<string>, directory: string): string {
  const comments: Comment[] = [];
  const program = parse(code, { ecmaVersion: 'latest', sourceType: 'module', onComment: comments });
  // esbuild heads each file's code with a comment that holds its name.
  const headings = comments.filter(({ value }): boolean => inputs.has(value.trim()));
  // Without esbuild's own `__require` ahead of the first file, a variable of that name is the user's.
  const hasRequire = code.slice(0, headings[0].start).includes('var __require =');
  const fileNumbers = new Map<string, number>();
  const edits: Edit[] = [];

  function replaceByFile({ start, end }: Node, prefix: string): void {
    const heading = headings.findLast((comment): boolean => comment.start < start);
    if (heading === undefined) return;
    const path = resolve(directory, heading.value.trim());
    if (!fileNumbers.has(path)) fileNumbers.set(path, fileNumbers.size);
    edits.push({ start, end, text: `${prefix}${fileNumbers.get(path)}` });
  }

  ancestor(program, {
    MetaProperty(node): void {
      if (node.meta.name === 'import') replaceByFile(node, '$meta$');
    },
    Identifier(node): void {
      if (hasRequire && node.name === '__require') replaceByFile(node, '$req$');
    },
    MemberExpression({ object, property, computed }): void {
      // `globalThis.counter` need not pay for the stand-in.
      if (computed || property.type !== 'Identifier' || REPLACED_GLOBALS.includes(property.name)) return;
      const { start, end } = object;
      if (code.slice(start, end) === GLOBAL_STAND_IN) edits.push({ start, end, text: 'globalThis' });
    },
    CallExpression(node, _, ancestors): void {
      edits.push(...unwrapClosure(code, node, ancestors));
    },
  });
  return declareFiles([...fileNumbers.keys()]) + applyEdits(code, edits).slice(BANNER.length);
}

/**
 * `keepNames` passes each function through `__name(function, "name")`, which makes creating a closure dozens of times
 * slower. The call is kept where it runs once or names a constructor. Other functions take their variable's name.
 */
function unwrapClosure(code: string, call: CallExpression, ancestors: AnyNode[]): Edit[] {
  if (call.callee.type !== 'Identifier' || call.callee.name !== '__name') return [];
  const [target, name] = call.arguments;
  if (name?.type !== 'Literal' || /^[A-Z]/.test(String(name.value))) return [];
  if (target.type !== 'Identifier' && !target.type.endsWith('FunctionExpression')) return [];
  if (!ancestors.some(({ type }): boolean => /Function|^For|While|^PropertyDefinition/.test(type))) return [];
  return [
    { start: call.start, end: call.callee.end, text: '' },
    { start: code.lastIndexOf(',', name.start), end: name.end, text: '' },
  ];
}

function applyEdits(code: string, edits: Edit[]): string {
  let result = '';
  let position = 0;
  for (const { start, end, text } of edits.toSorted((a, b): number => a.start - b.start)) {
    const blank = code.slice(start + text.length, end).replace(/[^\n]/g, ' ');
    result += code.slice(position, start) + text + blank;
    position = end;
  }
  return result + code.slice(position);
}

/** One line that gives each file the `require` and `import.meta` it would have had where its source is. */
function declareFiles(paths: string[]): string {
  if (paths.length === 0) return '';
  const declarations = paths.map((filename, number): string => {
    const meta = JSON.stringify({ url: pathToFileURL(filename).href, filename, dirname: dirname(filename) });
    return `const $meta$${number} = $makeMeta$(${meta}), $req$${number} = $createRequire$($meta$${number}.url);`;
  });
  return [
    `import { createRequire as $createRequire$, isBuiltin as $isBuiltin$ } from 'node:module';`,
    `import { pathToFileURL as $toUrl$ } from 'node:url';`,
    `const $makeMeta$ = (meta) => ({ ...meta, resolve: (name) =>`,
    `$isBuiltin$(name) ? import.meta.resolve(name) :`,
    `/^(\\.{0,2}\\/|\\w+:)/.test(name) ? new URL(name, meta.url).href :`,
    `$toUrl$($createRequire$(meta.url).resolve(name)).href });`,
    ...declarations,
  ].join(' ');
}
