import { toIso2709 } from '../marc/iso2709/write.ts';
import { toMarcXml } from '../marc/marcxml/write.ts';
import { rdfTriples } from '../rdf/catalogue-triples.ts';
import { toTurtle } from '../rdf/to-turtle.ts';
import type { Triple } from '../rdf/triple.ts';
import type { Original } from '../reading/parsed.ts';
import type { MetadataRecord } from '../record.ts';

/** For a record that was read, and rejected later. */
export function originalOf(record: MetadataRecord): Original {
  if (record.format === 'rdf') {
    // Rejects are joined in one file, where the blank nodes of two records must not share a label.
    return { syntax: 'turtle', bytes: Buffer.from(toTurtle(rdfTriples('', record.id, record.data))) };
  }
  const iso2709 = toIso2709(record.data);
  if (iso2709.kind === 'written') return { syntax: 'iso2709', bytes: iso2709.bytes };
  return { syntax: 'marcxml', bytes: Buffer.from(toMarcXml(record.data)) };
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
