import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SETTINGS_PAGE, withCurrentTables } from '../../../scripts/settings-page.ts';

test("docs/settings.md has today's settings", () => {
  const page = readFileSync(SETTINGS_PAGE, 'utf8');
  expect(page, 'it is stale: run `pnpm run settings`').toBe(withCurrentTables(page));
});
