import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SCHEMAS, schemaFile, schemaText } from '../../../scripts/schemas.ts';
import {
  SETTING_NAMES_FILE,
  SETTINGS_PAGE,
  settingNamesSource,
  withCurrentTables,
} from '../../../scripts/settings-page.ts';

test("docs/reference/settings.md has today's settings", () => {
  const page = readFileSync(SETTINGS_PAGE, 'utf8');
  expect(page, 'it is stale: run `pnpm run settings`').toBe(withCurrentTables(page));
});

test('so has the list of names that -D is checked against', () => {
  expect(readFileSync(SETTING_NAMES_FILE, 'utf8'), 'it is stale: run `pnpm run settings`').toBe(settingNamesSource());
});

test.each(Object.entries(SCHEMAS))('so has the JSON Schema %s', (name, schema) => {
  const kept = JSON.parse(readFileSync(schemaFile(name), 'utf8'));
  expect(kept, 'it is stale: run `pnpm run settings`').toEqual(JSON.parse(schemaText(schema)));
});
