import { bareIsbn, titleOf } from './description.ts';
import { isDeletion } from './identity.ts';
import { type MarcRecord, subfieldValues } from './marc-record.ts';

/** What shows whether two records under one id describe the same thing. It survives JSON. */
export interface Work {
  readonly title?: string;
  readonly identifiers: readonly string[];
}

const IDENTIFYING_TAGS = new Set(['020', '022', '024', '035', '856']);

/** A deletion goes by id alone, so its work is empty and conflicts with none. */
export function workOf(record: MarcRecord): Work {
  if (isDeletion(record)) return { identifiers: [] };
  const identifiers: string[] = [];
  for (const field of record.fields) {
    if (!IDENTIFYING_TAGS.has(field.tag) || 'value' in field) continue;
    for (const value of subfieldValues(field, field.tag === '856' ? 'u' : 'a')) {
      identifiers.push(`${field.tag} ${comparableIdentifier(field.tag, value)}`);
    }
  }
  // The title proper: a subtitle is often added or reworded.
  const title = titleOf(record, 'anp');
  return title === undefined ? { identifiers } : { title, identifiers };
}

function comparableIdentifier(tag: string, value: string): string {
  if (tag === '856') return value.replace(/^https?:\/\//i, '');
  const isbn = tag === '020' ? bareIsbn(value) : undefined;
  // The two lengths of one ISBN differ only in prefix and check digit.
  if (isbn) return (isbn.length === 10 ? `978${isbn}` : isbn).slice(0, 12);
  return value.toLowerCase().replace(/[- ]/g, '');
}

/** Why the later record is taken for another work under a reused id, if it is. */
export function conflictBetween(earlier: Work, later: Work): string | undefined {
  if (earlier.title === undefined || later.title === undefined || earlier.title === later.title) return undefined;
  const [a, b] = [lettersOf(earlier.title), lettersOf(later.title)];
  if (a.startsWith(b) || b.startsWith(a)) return undefined;
  const known = new Set(earlier.identifiers);
  if (later.identifiers.some((identifier) => known.has(identifier))) return undefined;
  return (
    `its id is in use for "${earlier.title}", but this is "${later.title}", and they share no 020, 022, 024, 035 ` +
    'or 856: give it an id of its own, or load it over the other with --force'
  );
}

function lettersOf(title: string): string {
  return title
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '');
}
