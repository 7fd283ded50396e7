import { about, listOf, someText, trueOrFalse, wholeNumber } from '@accession/config/yaml';
import { KINDS } from '@accession/records';
import { RE2JS } from 're2js';
import { z } from 'zod';
import type { FileRule } from './lists/file-meaning.ts';

const LIST = z.strictObject({
  column: about(
    someText.refine((column) => column !== '0', 'expected a header, or a number from 1').optional(),
    'The column that holds the ids, by its number from 1 or by its header.',
    '1',
  ),
  pad: about(wholeNumber(1, 100).optional(), 'Numbers get leading zeros up to this length.', '9'),
  kind: about(
    z.enum(KINDS, `expected one of ${KINDS.join(', ')}`).optional(),
    'The kind of the listed records, if they are not bibliographic.',
    'authority',
  ),
});

const FILE = z
  .strictObject({
    name: about(
      someText.max(500, 'expected at most 500 characters'),
      'The name of a file, also inside an archive. * stands for any characters, and ? for one.',
      '*deleted*.csv',
    ),
    deletes: about(
      z.union([trueOrFalse, LIST], `expected true, or a list's column, pad and kind (${KINDS.join(', ')})`).optional(),
      'The records in the file, or the ids that it lists, are deleted.',
      'true',
    ),
    ignore: about(trueOrFalse.optional(), 'With true, the file is not read.', 'true'),
  })
  .refine(({ deletes, ignore }) => !(deletes && ignore), { path: ['ignore'], error: 'expected it without deletes' })
  .transform(
    ({ name, deletes, ignore }): FileRule => ({
      fits: matcherOf(name),
      deletes: deletes === true ? {} : deletes || undefined,
      ignore,
    }),
  );

export const FILES = about(
  listOf(FILE),
  'Files that list deletions or are to be ignored. The first name that fits a file counts.',
  [{ name: '*.xlsx', ignore: 'true' }],
);

/** A name with no slash is compared with a file's own name, and any other with the end of its path. */
export function matcherOf(name: string): FileRule['fits'] {
  const plain = (path: string): string => path.normalize('NFC').toLowerCase().replaceAll('\\', '/');
  const wildcards: Record<string, string> = { '*': '[^/]*', '?': '[^/]' };
  const pattern = [...plain(name)].map((character) => wildcards[character] ?? RE2JS.quote(character)).join('');
  const compiled = RE2JS.compile(`(?s:.*/)?${pattern}`);
  return (path) => compiled.matches(plain(path));
}
