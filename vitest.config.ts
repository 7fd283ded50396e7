import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig } from 'vitest/config';
import { LeftOutReporter } from './packages/testing/src/run/left-out-reporter.ts';

/** These start the command or a browser hundreds of times, or kill a process at every step. */
const LONG = [
  'apps/cli/test/**/!(run|send|model).test.ts',
  'apps/export-generator/test/latest-names.test.ts',
  'apps/stasher/test/packed.test.ts',
  'apps/*/test/{crash,faults}.test.ts',
  '{chaos,docker}/**',
];

export default defineConfig(({ mode }) => {
  // `pnpm run test` asks for the quick run, which leaves out the long tests and those on servers. CI runs them all.
  const isQuick = mode === 'quick' && !process.env.CI;
  return {
    test: {
      exclude: [...defaultExclude, ...(isQuick ? LONG : [])],
      env: isQuick ? { ACCESSION_TEST_QUICK: 'true' } : {},
      include: ['{apps,packages}/*/test/**/*.test.ts', '{chaos,docker,scripts}/test/*.test.ts'],
      globalSetup: 'packages/testing/src/run/global-setup.ts',
      reporters: ['default', new LeftOutReporter({ isQuick })],
      // Many tests wait for servers, so two cores have room for two workers.
      maxWorkers: Math.max(2, availableParallelism() - 1),
      // These only catch a hang. No test asserts on speed.
      testTimeout: 120_000,
      hookTimeout: 180_000,
    },
  };
});
