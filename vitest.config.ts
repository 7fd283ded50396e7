import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { LeftOutReporter } from './packages/testing/src/run/left-out-reporter.ts';

export default defineConfig({
  test: {
    include: ['{apps,packages}/*/test/**/*.test.ts', '{chaos,docker,scripts}/test/*.test.ts'],
    globalSetup: 'packages/testing/src/run/global-setup.ts',
    reporters: ['default', new LeftOutReporter()],
    // Many tests wait for servers, so two cores have room for two workers.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // These only catch a hang. No test asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
