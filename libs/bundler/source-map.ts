import type { SourceMap, SourceMapPayload } from 'node:module';

const COMMENT = '//# sourceMappingURL=data:application/json;base64,';

/** A bundle's source map. `sources` are absolute paths; `ignoreList` has the indexes of those that are not the user's. */
export interface BundleMap extends SourceMapPayload {
  ignoreList: number[];
}

export function attachMap(code: string, map: BundleMap): string {
  return `${code}${COMMENT}${Buffer.from(JSON.stringify(map)).toString('base64')}\n`;
}

export function extractMap(bundle: string): BundleMap {
  const encoded = bundle.slice(bundle.lastIndexOf(COMMENT) + COMMENT.length);
  return JSON.parse(Buffer.from(encoded, 'base64').toString()) as BundleMap;
}

/** A position in a file, counted from 1 as stacks and editors do. */
export interface Place {
  path: string;
  line: number;
  column: number;
}

/** Where a position in the bundle came from; `undefined` on a line that the bundler wrote itself. */
export function findSource(map: SourceMap, line: number, column: number): Place | undefined {
  const entry = map.findEntry(line - 1, column - 1);
  if (!('originalSource' in entry) || entry.generatedLine !== line - 1) return undefined;
  return { path: entry.originalSource, line: entry.originalLine + 1, column: entry.originalColumn + 1 };
}

export function showPlace({ path, line, column }: Place): string {
  return `${path}:${line}:${column}`;
}
