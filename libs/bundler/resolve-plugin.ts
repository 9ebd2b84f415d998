import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { OnLoadResult, OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from 'esbuild';

const NAMESPACE = 'wavemark';
const PERF_HOOKS = 'node:perf_hooks';
/** Marks the look-ups that the plugin makes itself. */
const OWN_LOOKUP = Symbol('own look-up');

/** Resolves `wavemark`, `perf_hooks` and native addons. Adds to `outside` each path that stays out of the bundle. */
export function resolvePlugin(sdkPath: string, outside: Set<string>): Plugin {
  return {
    name: 'wavemark',
    setup(build: PluginBuild): void {
      build.onResolve({ filter: /.*/, namespace: NAMESPACE }, ({ path }): OnResolveResult => ({
        path,
        external: true,
      }));
      build.onResolve({ filter: /^wavemark$/ }, (): OnResolveResult => ({ path: sdkPath }));
      build.onResolve({ filter: /^(node:)?perf_hooks$/ }, (): OnResolveResult => {
        return { path: PERF_HOOKS, namespace: NAMESPACE };
      });
      build.onResolve({ filter: /^[^./]|\.node$/ }, (request) => resolveNative(build, request, outside));
      build.onLoad({ filter: /.*/, namespace: NAMESPACE }, ({ path }): OnLoadResult => {
        const real = `require(${JSON.stringify(path)})`;
        return { contents: `module.exports = ${path === PERF_HOOKS ? `{ ...${real}, performance }` : real};` };
      });
    },
  };
}

/** Native code is named by its absolute path, because the bundle is stored in another directory. */
async function resolveNative(
  build: PluginBuild,
  { path, kind, importer, resolveDir, pluginData }: OnResolveArgs,
  outside: Set<string>,
): Promise<OnResolveResult | undefined> {
  if (pluginData === OWN_LOOKUP || path.startsWith('node:')) return undefined;
  const found = await build.resolve(path, { kind, importer, resolveDir, pluginData: OWN_LOOKUP });
  if (found.errors.length > 0 || found.external) return undefined;
  if (found.path.endsWith('.node')) {
    outside.add(found.path);
    // Only `require` loads an addon, so an import goes through a module that calls it.
    return { path: found.path, namespace: NAMESPACE };
  }
  const root = packageRoot(found.path);
  if (root === undefined || root === packageRoot(importer) || !isNativePackage(root)) return undefined;
  outside.add(root);
  return { path: kind.startsWith('require') ? found.path : pathToFileURL(found.path).href, external: true };
}

function packageRoot(path: string): string | undefined {
  return /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
}

/** Such packages find their binaries in ways that no bundler can follow, so they stay outside whole. */
function isNativePackage(root: string): boolean {
  if (existsSync(join(root, 'binding.gyp')) || existsSync(join(root, 'prebuilds'))) return true;
  const manifestPath = resolve(root, 'package.json');
  if (!existsSync(manifestPath)) return false;
  const manifest = JSON.parse(new TextDecoder().decode(readFileSync(manifestPath))) as Record<
    string,
    object | undefined
  >;
  const platform = `${process.platform}-${process.arch}`;
  return (
    manifest.napi !== undefined ||
    manifest.binary !== undefined ||
    Object.keys(manifest.optionalDependencies ?? {}).some((name): boolean => name.includes(platform))
  );
}
