import { writeFileSync } from 'node:fs';
import { GENERATED_FILES, ROOT } from './reference/generated-files.ts';

for (const { path, text } of GENERATED_FILES) writeFileSync(new URL(path, ROOT), text());
