import { readFileSync } from 'node:fs';
import type { OnLoadResult, Plugin, PluginBuild } from 'esbuild';

/** Decodes files that start with a byte order mark. esbuild refuses UTF-16, and a shebang after a mark. */
export const encodingPlugin: Plugin = {
  name: 'encoding',
  setup(build: PluginBuild): void {
    build.onLoad({ filter: /\.([cm]?[jt]s|json)$/, namespace: 'file' }, ({ path }): OnLoadResult | undefined => {
      const bytes = readFileSync(path);
      const start = bytes.toString('hex', 0, 3);
      const encoding = start === 'efbbbf' ? 'utf-8' : start.startsWith('fffe') ? 'utf-16le' : undefined;
      return encoding && { contents: new TextDecoder(encoding).decode(bytes), loader: 'default' };
    });
  },
};
