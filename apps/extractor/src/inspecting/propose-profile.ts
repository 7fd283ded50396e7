import { parse } from 'node:path';
import type { Inspection, UnreadFile } from './inspection.ts';

export const NAME_OF_DELETIONS = /delet|withdraw|remov|(?<![a-z])dels?(?![a-z])/i;
/** The heading of a column that numbers the rows. Its numbers could be the ids of other records. */
const ROW_NUMBERS = /^"?(?:#|no\.?|nr\.?|row|line|)"?[,;\t]/i;
/** What YAML does not allow in a text, or takes for the end of a line. JSON has escaped the rest. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/**
 * A first profile for the files, as YAML. What the files show is in force. What only a person can decide is a comment,
 * so the profile edits no record and hides no file.
 */
export function proposeProfile(found: Inspection, path: string, encoding: string | undefined): string {
  const lines = [
    '# A first profile. Save it as config/sources/NAME.yaml in the data folder.',
    `title: ${quoted(parse(path).name.trim() || 'A new source')}`,
    ...idLines(found),
    ...encodingLines(found, encoding),
    '# complete: true  # if every delivery is all that the source holds',
    ...(found.kinds.rdf ? ['# merge: replace  # if a later RDF record replaces the held one whole'] : []),
    '# expect: 35d  # a longer silence is reported',
    ...section('files', filesLines(found)),
    ...section('rules', rulesLines(found)),
  ];
  return `${lines.join('\n')}\n`;
}

function idLines({ ids }: Inspection): string[] {
  const best = ids.find(({ serves }) => serves);
  if (best?.isStandard) return [`id: ${quoted(best.field)}`];
  if (best) return [`# id: ${quoted(best.field)}  # if it stays the same from one delivery to the next`];
  return ids.length > 0 ? ['# No field is both in every record and unique, so no id is proposed.'] : [];
}

function encodingLines({ unreadable }: Inspection, given: string | undefined): string[] {
  if (given) return [`encoding: ${quoted(given)}`];
  if (!unreadable.first.some(({ reason }) => reason.includes('--encoding'))) return [];
  return ['# encoding: windows-1252  # some records are not UTF-8: try "inspect --encoding NAME" to find theirs'];
}

/** Files whose names differ only in their dates share a line. */
function filesLines({ unread, unmarkedDeletions, paddedTo }: Inspection): string[] {
  const byPattern = new Map(unread.first.map((one) => [patternFor(one.file), one]));
  return [
    ...[...byPattern].map(([pattern, one]) => fileLine(quoted(pattern), one, paddedTo)),
    ...[...new Set(unmarkedDeletions.first.map(patternFor))].map(
      (pattern) => `  # - { name: ${quoted(pattern)}, deletes: true }  # without this line, its records are loaded`,
    ),
  ];
}

function fileLine(name: string, { file, firstLine }: UnreadFile, paddedTo: number | undefined): string {
  if (firstLine === undefined) return `  # - { name: ${name}, ignore: true }  # if it never holds records`;
  const line = `- { name: ${name}, deletes: { column: 1${paddedTo ? `, pad: ${paddedTo}` : ''} } }`;
  // A table of new titles looks the same, and taking it for a list of deletions would remove them.
  if (!NAME_OF_DELETIONS.test(file)) return `  # ${line}  # only if it lists records to delete`;
  if (ROW_NUMBERS.test(firstLine)) return `  # ${line}  # choose the column among ${quoted(firstLine)}`;
  return `  ${line}  # check the column: it begins with ${quoted(firstLine)}`;
}

function patternFor(file: string): string {
  return (
    file
      .replace(/\d{2}[\d._-]*\d|\d{2}/g, '*')
      .replace(/\*+/g, '*')
      .trim() || '*'
  );
}

function rulesLines({ fields }: Inspection): string[] {
  const has = (pattern: RegExp): boolean => fields.some(({ name }) => pattern.test(name));
  return [
    ...(has(/^9\d\d$/) ? ["  # - drop: 9XX  # the vendor's local fields"] : []),
    ...(has(/^856\$u$/) ? ['  # - prefix: 856$u', '  #   with: "https://proxy.example.edu/login?url="'] : []),
  ];
}

function section(key: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${key}:`, ...lines] : [];
}

function quoted(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text.toWellFormed()).replace(UNPRINTABLE, escaped);
}
