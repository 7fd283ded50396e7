import { readFileSync } from 'node:fs';
import { commandsSections } from './commands-page.ts';
import { keysSections } from './keys-page.ts';
import { JSON_SCHEMAS } from './schemas.ts';
import { settingNamesSource, settingsSections } from './settings-page.ts';

export interface GeneratedFile {
  /** From the root of the repository. */
  readonly path: string;
  /** What the file should hold today. */
  readonly text: () => string;
}

export const ROOT = new URL('../../', import.meta.url);
const MARK = '<!-- The rest of this page is made from the code by `pnpm run reference`. -->';

export const GENERATED_FILES: readonly GeneratedFile[] = [
  page('docs/reference/commands.md', commandsSections),
  page('docs/reference/configuration-files.md', keysSections),
  page('docs/reference/settings.md', settingsSections),
  { path: 'packages/config/src/setting-names.ts', text: settingNamesSource },
  ...Object.entries(JSON_SCHEMAS).map(([name, schema]) => ({
    path: `schemas/${name}.schema.json`,
    text: () => `${JSON.stringify(schema, null, 2)}\n`,
  })),
];

/** A page keeps its written beginning, up to the mark. */
function page(path: string, sections: () => string[]): GeneratedFile {
  const beginning = (): string => readFileSync(new URL(path, ROOT), 'utf8').split(MARK)[0] ?? '';
  return { path, text: () => `${[`${beginning()}${MARK}`, ...sections()].join('\n\n')}\n` };
}
