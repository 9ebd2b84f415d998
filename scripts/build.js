// Type-checks and compiles the source, then bundles each process's entry point so that it starts quickly.
import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const entryPoints = {
  cli: 'dist/apps/cli/main.js',
  'control-plane': 'dist/apps/control-plane/main.js',
  agent: 'dist/apps/agent/main.js',
  daemon: 'dist/apps/daemon/main.js',
  worker: 'dist/apps/daemon/worker-main.js',
  check: 'dist/libs/bundler/check-main.js',
};

const nativePackages = ['better-sqlite3', 'better-sqlite3-node20', 'esbuild', 'koffi', '@napi-rs/*'];

// tsc goes first because Nest's injection needs decorator metadata, which esbuild does not emit.
const tsc = spawnSync(process.execPath, [createRequire(import.meta.url).resolve('typescript/bin/tsc')], {
  stdio: 'inherit',
});

const bundles = await Promise.allSettled(
  Object.entries(entryPoints).map(([name, entry]) =>
    build({
      entryPoints: [entry],
      outfile: `dist/bin/${name}.js`,
      bundle: true,
      platform: 'node',
      format: 'esm',
      target: 'node20.19',
      external: nativePackages,
      banner: {
        js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
      },
      logLevel: 'error',
    }),
  ),
);

if (tsc.status !== 0 || bundles.some(({ status }) => status === 'rejected')) process.exit(1);
chmodSync('dist/bin/cli.js', 0o755);
