import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.{js,ts}'],
    // Each file runs an engine on every core.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    server: { deps: { external: [/dist\/lib/] } },
  },
});
