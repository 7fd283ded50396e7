import { UsageError } from '@accession/config';
import {
  csvLine,
  MARCXML_CLOSING,
  MARCXML_OPENING,
  type MarcRecord,
  type MetadataRecord,
  toIso2709,
  toMarcXml,
  toMrk,
  toTurtle,
  triplesOf,
} from '@accession/records';
import { RECORD_COLUMNS, recordRow } from '../dumps/record-row.ts';

export interface FileFormat {
  /** For people. */
  readonly title: string;
  /** What `--format` and the extension of a file may call it, in lower case and without punctuation. */
  readonly spellings: readonly string[];
  readonly opening?: string;
  readonly closing?: string;
  /** Gives nothing for an RDF record if the format is one of MARC, and throws `DoesNotFit` for a MARC record that it cannot hold. */
  write(record: MetadataRecord, context: { source: string; escapeFormulas: boolean }): string | Uint8Array | undefined;
}

export class DoesNotFit extends UsageError {}

export const FILE_FORMATS = {
  iso2709: {
    title: 'ISO 2709',
    spellings: ['iso2709', 'mrc', 'marc', 'marc21', 'iso', '2709'],
    write: marcOnly((record) => {
      const written = toIso2709(record);
      if (written.kind !== 'written') throw new DoesNotFit(written.reason);
      return written.bytes;
    }),
  },
  marcxml: {
    title: 'MARCXML',
    spellings: ['marcxml', 'xml'],
    opening: MARCXML_OPENING,
    closing: MARCXML_CLOSING,
    write: marcOnly(toMarcXml),
  },
  mrk: {
    title: 'MarcEdit text',
    spellings: ['mrk', 'marcedit', 'marcedittext', 'marcmaker', 'mnemonic', 'text', 'txt'],
    write: marcOnly((record) => {
      const text = toMrk(record);
      if (text !== undefined) return `${text}\n\n`;
      throw new DoesNotFit('the record does not fit MarcEdit text, which has no line breaks or long subfield codes');
    }),
  },
  turtle: {
    title: 'Turtle',
    spellings: ['turtle', 'ttl'],
    write: (record, { source }) => toTurtle(triplesOf(source, record)),
  },
  csv: {
    title: 'CSV',
    spellings: ['csv'],
    opening: csvLine(RECORD_COLUMNS, false),
    write: (record, { source, escapeFormulas }) =>
      csvLine(recordRow(source, record, triplesOf(source, record)), escapeFormulas),
  },
} satisfies Record<string, FileFormat>;

export type FormatName = keyof typeof FILE_FORMATS;

export function formatNamed(name: string): FormatName | undefined {
  const bare = name.toLowerCase().replace(/[\s._-]/g, '');
  return (Object.keys(FILE_FORMATS) as FormatName[]).find((format) => FILE_FORMATS[format].spellings.includes(bare));
}

function marcOnly(write: (record: MarcRecord) => string | Uint8Array): FileFormat['write'] {
  return (record) => (record.format === 'marc' ? write(record.data) : undefined);
}
