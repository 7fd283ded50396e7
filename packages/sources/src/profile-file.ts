import { createHash } from 'node:crypto';
import { about, duration, oneOrMore, parseYamlFile, someText, trueOrFalse } from '@accession/config/yaml';
import type { StoredProfile } from '@accession/jobs';
import { encodingNamed, idFieldNamed } from '@accession/records';
import { z } from 'zod';
import { FETCH, withoutQuery } from './fetch.ts';
import { FILES } from './files.ts';
import { CHECKS, Editor, RULES } from './rules/index.ts';

export const PROFILE_FILE = z.strictObject({
  title: about(
    someText.optional(),
    'The name of the source, as the dashboard shows it.',
    'US Government Publishing Office',
  ),
  id: about(
    oneOrMore(named(idFieldNamed, 'expected 001, doi, or a subfield such as 020$a or 035$a(OCoLC)')).optional(),
    'The field that identifies a record, if that is not its 001. A list of fields is tried in order.',
    '035$a(OCoLC)',
  ),
  encoding: about(
    named(encodingNamed, 'expected the name of an encoding').optional(),
    'The encoding of MARC records and lists that are not in UTF-8. It overrides what the records say.',
    'windows-1251',
  ),
  complete: about(
    trueOrFalse.optional(),
    'With true, every delivery is the whole source, and held records that it lacks are deleted.',
    'true',
  ),
  merge: about(
    z.enum(['properties', 'replace', 'add'], 'expected properties, replace or add').optional(),
    'How a delivered RDF record is merged with the held record, if not by properties.',
    'replace',
  ),
  expect: about(
    duration.optional(),
    'How long the source may go without a delivery before that is reported: 12h, 35d or 6w.',
    '35d',
  ),
  fetch: FETCH,
  files: FILES,
  rules: RULES,
  checks: CHECKS,
});

/** These keys have no bearing on what becomes of a record. */
const KEYS_NOT_IN_DIGEST = ['title', 'expect', 'fetch'];

export type Profile = Omit<z.output<typeof PROFILE_FILE>, 'rules' | 'checks'> & {
  /** There is no editor if the profile has no rule and no check. */
  readonly editor: Editor | undefined;
  /** What a job keeps of it. */
  readonly stored: StoredProfile;
};

/** Throws a `UsageError` that names the path and the line. */
export function parseProfile(path: string, name: string, bytes: Uint8Array): Profile {
  const file = parseYamlFile(path, bytes, PROFILE_FILE);
  const { rules, checks, ...profile } = file.value;
  const editor = rules.length + checks.length > 0 ? new Editor(name, file) : undefined;
  const loading = Object.entries(file.plain).filter(([key, value]) => value && !KEYS_NOT_IN_DIGEST.includes(key));
  loading.sort(([a], [b]) => (a < b ? -1 : 1));
  const digest = loading.length > 0 ? createHash('sha256').update(JSON.stringify(loading)).digest('hex') : undefined;
  // `id: 001` is the default, and a record with no 001 is known by another number in any case.
  const id = profile.id?.join() === '001' ? undefined : profile.id;
  const { complete, merge } = profile;
  const stored = {
    name,
    text: withoutQuery(new TextDecoder().decode(bytes), file),
    digest,
    id,
    complete,
    merge,
    steps: editor?.steps ?? [],
  };
  return { ...profile, id, editor, stored };
}

/** A name in any of its spellings, which `find` turns into the usual one. */
function named(find: (name: string) => string | undefined, expected: string): z.ZodType<string, string> {
  return z
    .string(expected)
    .transform((name) => find(name) ?? '')
    .refine((name) => name !== '', expected);
}
