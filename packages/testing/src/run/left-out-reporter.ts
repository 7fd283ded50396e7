import type { Reporter, TestModule } from 'vitest/node';
import { missingPrograms } from './run-folder.ts';

/** Ends a run by naming the tests that it left out. In CI, any such test fails the run. */
export class LeftOutReporter implements Reporter {
  readonly #isQuick: boolean;

  constructor({ isQuick }: { readonly isQuick: boolean }) {
    this.#isQuick = isQuick;
  }

  onTestRunEnd(modules: readonly TestModule[]): void {
    const missing = missingPrograms();
    const lines = modules.flatMap((module) => {
      const skipped = [...module.children.allTests('skipped')].length;
      const all = [...module.children.allTests()].length;
      return skipped === 0 ? [] : [`  ${module.relativeModuleId}: ${skipped} of ${all} tests`];
    });

    if (this.#isQuick) {
      console.log('This quick run left out the long tests and those on servers. "pnpm run test:all" runs them too.\n');
    } else if (missing.length > 0) {
      const advice = 'To run them, install these with scripts/install-servers (see docs/internals/testing.md).';
      console.log([`Not installed: ${missing.join(', ')}. Left out:`, ...lines.sort(), advice, ''].join('\n'));
    } else if (process.env.CI && lines.length > 0) {
      console.error(['No test may be skipped in CI, but these were:', ...lines.sort(), ''].join('\n'));
      process.exitCode = 1;
    }
  }
}
