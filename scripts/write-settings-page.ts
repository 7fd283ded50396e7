import { readFileSync, writeFileSync } from 'node:fs';
import { SETTINGS_PAGE, withCurrentTables } from './settings-page.ts';

writeFileSync(SETTINGS_PAGE, withCurrentTables(readFileSync(SETTINGS_PAGE, 'utf8')));
