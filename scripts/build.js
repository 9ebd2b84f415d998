// Type-checks and compiles the source, then bundles each process's entry point so that it starts quickly,
// and builds the dashboard.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { build as buildPages } from 'vite';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const entryPoints = {
  cli: 'dist/apps/cli/main.js',
  'control-plane': 'dist/apps/control-plane/main.js',
  'database-writer': 'dist/libs/database/writer-main.js',
  agent: 'dist/apps/agent/main.js',
  daemon: 'dist/apps/daemon/main.js',
  worker: 'dist/apps/daemon/worker-main.js',
  check: 'dist/libs/bundler/check-main.js',
};

const nativePackages = ['better-sqlite3', 'better-sqlite3-node20', 'esbuild', 'koffi', '@napi-rs/*'];
// Nest and Fastify load these only for features that are not used here.
const unusedPackages = [
  '@nestjs/microservices',
  '@nestjs/platform-express',
  '@nestjs/websockets',
  '@fastify/ajv-compiler',
  '@fastify/cors',
  '@fastify/fast-json-stringify-compiler',
  '@fastify/multipart',
  '@fastify/static',
  '@fastify/view',
  'class-transformer',
  'class-validator',
  'file-type',
  'light-my-request',
  'pino',
];

// The whole of zod comes with its `z`, messages in fifty languages included.
const englishOnly = {
  name: 'english-only',
  setup: ({ onLoad }) => onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {}' })),
};

// Nest's own logger, which is not used here, names these two classes as it loads, and that loads all of `fetch`.
const withoutFetch = {
  name: 'without-fetch',
  setup: ({ onLoad }) =>
    onLoad({ filter: /@nestjs.common.services.utils.redact\.util\.js$/ }, ({ path }) => ({
      contents: `class Headers {} class FormData {}\n${readFileSync(path, 'utf8')}`,
    })),
};

// The build that rxjs gives Node cannot be tree-shaken.
const alias = {
  rxjs: './node_modules/rxjs/dist/esm/index.js',
  'rxjs/operators': './node_modules/rxjs/dist/esm/operators/index.js',
};

async function bundle(name, entry) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    write: false,
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    external: [...nativePackages, ...unusedPackages],
    alias,
    inject: ['scripts/lazy-intl.js'],
    plugins: [englishOnly, withoutFetch],
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    logLevel: 'error',
  });
  // A running job may start a process from this file at any moment, so it is never half written.
  const path = `dist/bin/${name}.js`;
  writeFileSync(`${path}.${process.pid}`, outputFiles[0].contents, { mode: name === 'cli' ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}

// tsc goes first because Nest's injection needs decorator metadata, which esbuild does not emit.
const tsc = spawnSync(process.execPath, [createRequire(import.meta.url).resolve('typescript/bin/tsc')], {
  stdio: 'inherit',
});

mkdirSync('dist/bin', { recursive: true });
cpSync('apps/control-plane/openapi/page', 'dist/api-docs', { recursive: true });
for (const file of [
  'swagger-ui-bundle.js',
  'swagger-ui-bundle.js.LICENSE.txt',
  'swagger-ui.css',
  'LICENSE',
  'NOTICE',
]) {
  cpSync(`node_modules/swagger-ui-dist/${file}`, `dist/api-docs/${file}`);
}
const bundles = await Promise.allSettled(Object.entries(entryPoints).map(([name, entry]) => bundle(name, entry)));
await buildPages({ configFile: 'apps/dashboard/vite.config.ts' });
if (tsc.status !== 0 || bundles.some(({ status }) => status === 'rejected')) process.exit(1);
