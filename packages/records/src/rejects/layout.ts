import { MARCXML_CLOSING, MARCXML_OPENING } from '../marc/marcxml/write.ts';
import type { Syntax } from '../reading/parsed.ts';
import { REJECTED_IDS_HEADER } from './listed-id.ts';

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
