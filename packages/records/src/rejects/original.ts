import { toIso2709 } from '../marc/iso2709/write.ts';
import { toMarcInJson } from '../marc/json/write.ts';
import { toAlephLines, toMrk } from '../marc/lines/write.ts';
import type { MarcRecord } from '../marc/marc-record.ts';
import { toExactMarcXml } from '../marc/marcxml/write.ts';
import { type PackedRecord, unpack } from '../packed-record.ts';
import { rdfTriples } from '../rdf/rdf-record.ts';
import { toTurtle } from '../rdf/to-turtle.ts';
import type { Triple } from '../rdf/triple.ts';
import type { MarcSyntax, Original } from '../reading/parsed.ts';
import type { MetadataRecord } from '../record.ts';
import { inOaiRecord } from './oai-record.ts';

/** Each gives nothing for a record that its syntax cannot hold. */
const WRITERS: Readonly<Record<MarcSyntax, (record: MarcRecord) => string | Uint8Array | undefined>> = {
  iso2709(record) {
    const written = toIso2709(record);
    return written.kind === 'written' ? written.bytes : undefined;
  },
  marcxml: toExactMarcXml,
  'aleph-sequential': toAlephLines,
  'marc-json': toMarcInJson,
  mrk: toMrk,
  kbart: () => undefined,
};

/** For a record that was read, and rejected later. MARC is written in `syntax`, or else as MARCXML, which holds all. */
export function originalOf(record: MetadataRecord, syntax: MarcSyntax = 'iso2709'): Original {
  if (record.format === 'rdf') {
    // Rejects are joined in one file, where the blank nodes of two records must not share a label.
    return { syntax: 'turtle', bytes: Buffer.from(toTurtle(rdfTriples('', record.id, record.data))) };
  }
  const written = WRITERS[syntax](record.data);
  if (written !== undefined) return { syntax, bytes: Buffer.from(written) };
  return { syntax: 'marcxml', bytes: Buffer.from(toExactMarcXml(record.data)) };
}

/** The same, with the KBART rows or the OAI-PMH header that the record came with. */
export function originalOfPacked(record: PackedRecord): Original {
  if (record.rows !== undefined) return { syntax: 'kbart', bytes: Buffer.from(record.rows) };
  return inOaiRecord(originalOf(unpack(record), record.syntax), record.oaiId, record.id);
}

/** For a record with a line that could not be parsed: a line for each triple, and that one as it came. */
export function originalOfLines(triples: readonly Triple[]): Original {
  const lines = triples.flatMap(({ subject, predicate, object, unparsed }) =>
    unparsed === undefined
      ? [Buffer.from(`${subject} ${predicate} ${object} .\n`)]
      : [Buffer.from(subject), Buffer.from(`${unparsed}\n`, 'latin1')],
  );
  return { syntax: 'turtle', bytes: Buffer.concat(lines) };
}
