import { readFileSync, writeFileSync } from 'node:fs';
import { PUBLISH_FILE } from '../packages/publishing/src/publish-file.ts';
import { SETTING_NAMES_FILE, SETTINGS_PAGE, settingNamesSource, withCurrentTables } from './settings-page.ts';

writeFileSync(SETTINGS_PAGE, withCurrentTables(readFileSync(SETTINGS_PAGE, 'utf8')));
writeFileSync(SETTING_NAMES_FILE, settingNamesSource());
const schema = JSON.stringify(PUBLISH_FILE.toJSONSchema({ io: 'input' }), null, 2);
writeFileSync(new URL('../schemas/publish.schema.json', import.meta.url), `${schema}\n`);
