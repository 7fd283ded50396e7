import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,packages}/*/test/**/*.test.ts'],
    // These only catch a hang. No test asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
