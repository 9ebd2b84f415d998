import type { SourceMapPayload } from 'node:module';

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
