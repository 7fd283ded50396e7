import { toIso2709 } from '../marc/iso2709/write.ts';
import { toMarcXml } from '../marc/marcxml/write.ts';
import { rdfTriples } from '../rdf/catalogue-triples.ts';
import { toTurtle } from '../rdf/to-turtle.ts';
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
