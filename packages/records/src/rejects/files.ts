/* What files of rejects are called, and how they are laid out. */

import type { Kind } from '../marc/identity.ts';
import { MARCXML_CLOSING, MARCXML_OPENING } from '../marc/marcxml/write.ts';
import type { Original, Syntax } from '../reading/parsed.ts';
import { lineOf } from '../tables/write.ts';

/** A file of rejects is `opening`, the originals of one syntax with `separator` between them, and `closing`. */
export interface RejectsLayout {
  /** With its dot. */
  readonly extension: string;
  readonly opening: string;
  readonly separator: string;
  readonly closing: string;
  /** The originals are whole entries, whose prefixes, encodings and blank nodes would mix if they were joined. */
  readonly oneFileEach: boolean;
  /** Each original begins with a line of headers, which the file needs only where it changes. */
  readonly hasHeader?: true;
}

/** The rejects of several lists share one file, so each row says itself how its id is to be read. */
export const REJECTED_IDS_HEADER = ['id', 'pad', 'kind', 'row as delivered'];

const joined = { opening: '', separator: '\n', closing: '\n', oneFileEach: false };
const apart = { opening: '', separator: '', closing: '', oneFileEach: true };

const LAYOUTS: Readonly<Record<Syntax, RejectsLayout>> = {
  iso2709: { ...joined, extension: '.mrc', separator: '', closing: '' },
  marcxml: { ...joined, extension: '.xml', opening: MARCXML_OPENING, closing: `\n${MARCXML_CLOSING}` },
  'aleph-sequential': { ...joined, extension: '.seq' },
  'marc-json': { ...joined, extension: '.json' },
  mrk: { ...joined, extension: '.mrk', separator: '\n\n' },
  'id-list': { ...joined, extension: '.csv', opening: `${REJECTED_IDS_HEADER.join()}\n` },
  kbart: { ...joined, extension: '.txt', hasHeader: true },
  turtle: { ...joined, extension: '.ttl' },
  'rdf-xml': { ...apart, extension: '.rdf' },
  'json-ld': { ...apart, extension: '.jsonld' },
};

/** `wholeEntry` is for the bytes of an entry that was `broken`, and not for those of one record. */
export function rejectsLayout(syntax: Syntax, wholeEntry = false): RejectsLayout {
  return wholeEntry ? { ...apart, extension: LAYOUTS[syntax].extension } : LAYOUTS[syntax];
}

/** Ends the name of a file of rejects, before its extension. The name alone says that they are to be deleted. */
export function rejectsSuffix(toDelete: boolean): string {
  return toDelete ? 'rejects-to-delete' : 'rejects';
}

export function isNameOfRejects(path: string): boolean {
  return /-[\da-f]{8}-rejects[^/]*$/i.test(path);
}

export function isNameOfRejectsToDelete(path: string): boolean {
  return /rejects-to-delete(?!.*-rejects)[^/]*$/i.test(path);
}

/** A row under `REJECTED_IDS_HEADER`. */
export function originalOfListed(id: string, kind: Kind, pad?: number, row = ''): Original {
  // A spreadsheet would take such a cell for a formula.
  const cells = [id, String(pad ?? ''), kind, row].map((cell) => cell.replace(/^[=+@-]/, "'$&"));
  return { syntax: 'id-list', bytes: Buffer.from(lineOf(cells, ',')) };
}
