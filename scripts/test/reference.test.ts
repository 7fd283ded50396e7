import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GENERATED_FILES, ROOT } from '../reference/generated-files.ts';

test.each(GENERATED_FILES)('$path is what the code says today', ({ path, text }) => {
  expect(readFileSync(new URL(path, ROOT), 'utf8'), 'it is stale: run `pnpm run reference`').toBe(text());
});
