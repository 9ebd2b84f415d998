import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['source'] } },
  test: { include: ['{apps,libs,examples}/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000 },
});
