import { readFileSync, writeFileSync } from 'node:fs';
import { SCHEMAS, schemaFile, schemaText } from './schemas.ts';
import { SETTING_NAMES_FILE, SETTINGS_PAGE, settingNamesSource, withCurrentTables } from './settings-page.ts';

writeFileSync(SETTINGS_PAGE, withCurrentTables(readFileSync(SETTINGS_PAGE, 'utf8')));
writeFileSync(SETTING_NAMES_FILE, settingNamesSource());
for (const [name, schema] of Object.entries(SCHEMAS)) writeFileSync(schemaFile(name), schemaText(schema));
