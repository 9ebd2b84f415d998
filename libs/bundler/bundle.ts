import { realpath, stat } from 'node:fs/promises';
import { SourceMap, createRequire } from 'node:module';
import { dirname, extname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { BuildFailure, Message } from 'esbuild';
import { encodingPlugin } from './encoding-plugin.ts';
import { defineGlobals } from './globals.ts';
import { ProgramError } from './program-error.ts';
import { resolvePlugin } from './resolve-plugin.ts';
import { attachMap, findSource, showPlace } from './source-map.ts';
import type { BundleMap } from './source-map.ts';

const EXTENSIONS = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs'];
const MAX_ERRORS_SHOWN = 5;
const ENTRY_NAME = 'wavemark:entry';

/** Turns the program at an absolute `path` into one ES module that no longer needs its sources. */
export async function bundleProgram(path: string): Promise<{ code: string; warnings: string[] }> {
  const programPath = await findProgram(path);
  const directory = dirname(programPath);
  // Daemons import this folder too, and must not pay for the tools.
  const [{ build }, { BANNER, rewrite }] = await Promise.all([import('esbuild'), import('./rewrite.ts')]);
  const sdkPath = createRequire(import.meta.url).resolve('wavemark');
  const libsDirectory = dirname(dirname(sdkPath));
  const outside = new Set<string>();
  const { outputFiles, metafile, warnings } = await build({
    // Going through an import gives ES modules, CommonJS and compiled ES modules the same default export.
    stdin: {
      contents: `import * as program from ${JSON.stringify(programPath)}; export default program.default;`,
      sourcefile: ENTRY_NAME,
      resolveDir: directory,
    },
    absWorkingDir: directory,
    outfile: 'bundle.mjs',
    write: false,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: `node${process.versions.node}`,
    keepNames: true,
    sourcemap: 'external',
    sourcesContent: false,
    metafile: true,
    banner: { js: BANNER },
    inject: [join(libsDirectory, 'bundler', `prelude${extname(sdkPath)}`)],
    define: defineGlobals(),
    plugins: [resolvePlugin(sdkPath, outside), encodingPlugin],
    logLevel: 'silent',
  }).catch((error: unknown): never => {
    throw explainFailure(error, directory);
  });
  const [mapFile, codeFile] = outputFiles;
  const map = locateSources(mapFile.text, directory, libsDirectory);
  let code: string;
  try {
    code = rewrite(codeFile.text, new Set(Object.keys(metafile.inputs)), directory);
  } catch (error) {
    throw explainLateSyntaxError(error, map);
  }
  return {
    code: attachMap(code, map),
    warnings: [
      ...warnings
        .filter(({ location }): boolean => !location?.file.endsWith(ENTRY_NAME))
        .map((warning): string => showMessage(warning, directory)),
      ...[...outside].map(
        (native): string => `${native} is native code and is not stored with the job. Keep it there.`,
      ),
    ],
  };
}

async function findProgram(path: string): Promise<string> {
  const stats = await stat(path).catch(({ code, message }: NodeJS.ErrnoException): never => {
    throw new ProgramError(code === 'ENOENT' ? `${path} does not exist.` : `${path} cannot be read: ${message}`);
  });
  const advice = "Give the program's .ts, .js or .mjs file.";
  if (!stats.isFile())
    throw new ProgramError(`${path} is ${stats.isDirectory() ? 'a directory' : 'not a file'}. ${advice}`);
  if (!EXTENSIONS.includes(extname(path))) throw new ProgramError(`${path} is not TypeScript or JavaScript. ${advice}`);
  return realpath(path);
}

function explainFailure(error: unknown, directory: string): unknown {
  const { errors } = error as Partial<BuildFailure>;
  if (errors === undefined) return error;
  const lines = errors.slice(0, MAX_ERRORS_SHOWN).map((message): string => showMessage(message, directory));
  if (errors.length > lines.length) lines.push(`and ${errors.length - lines.length} more`);
  return new ProgramError(lines.join('\n'));
}

/** esbuild lets a few mistakes through, such as a bad regular expression, that the parser of its output finds. */
function explainLateSyntaxError(error: unknown, map: BundleMap): unknown {
  const { loc, message } = error as SyntaxError & { loc?: { line: number; column: number } };
  const place = loc && findSource(new SourceMap(map), loc.line, loc.column + 1);
  return place ? new ProgramError(`${showPlace(place)}: ${message.replace(/ \(\d+:\d+\)$/, '')}`) : error;
}

function showMessage({ text, location }: Message, directory: string): string {
  const advice = text.startsWith('Could not resolve') ? '. Check the name, or install it beside the program.' : '';
  if (location === null || location.file.endsWith(ENTRY_NAME)) return text + advice;
  // esbuild counts a column in bytes from 0; editors count characters from 1.
  const before = Buffer.from(location.lineText).toString('utf8', 0, location.column);
  const place = { path: resolve(directory, location.file), line: location.line, column: before.length + 1 };
  return `${showPlace(place)}: ${text}${advice}`;
}

function locateSources(mapText: string, directory: string, libsDirectory: string): BundleMap {
  const map = JSON.parse(mapText) as BundleMap;
  const base = pathToFileURL(directory + sep);
  const sources = map.sources.map((source): string => {
    const url = new URL(source, base);
    return url.protocol === 'file:' ? fileURLToPath(url) : source;
  });
  const isUsers = (source: string): boolean =>
    source.startsWith(sep) &&
    !source.endsWith(ENTRY_NAME) &&
    (!source.startsWith(libsDirectory + sep) || dirname(source) === directory) &&
    !relative(directory, source).split(sep).includes('node_modules');
  return {
    ...map,
    sources,
    ignoreList: sources.flatMap((source, index): number[] => (isUsers(source) ? [] : [index])),
  };
}
