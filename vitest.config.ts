import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['source'] } },
  test: {
    include: ['{apps,libs,examples}/**/*.test.ts'],
    typecheck: { enabled: true, include: ['libs/sdk/*.test-d.ts'], tsconfig: 'libs/sdk/tsconfig.types.json' },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
