import type { Catalogue, HeldRecord } from '@accession/catalogue';
import { outgoingRecord } from '@accession/outgoing';
import { type Scope, withoutHidden } from '@accession/publishing';
import { recordFromText } from '@accession/records';
import { dublinCoreOf } from './dublin-core.ts';
import { MARCXML, type MetadataFormat } from './formats.ts';
import { marcXmlOf } from './marcxml.ts';

/** What the public gets of a record. */
export async function metadataOf(
  catalogue: Pick<Catalogue, 'find'>,
  scope: Scope,
  held: HeldRecord,
  format: MetadataFormat,
): Promise<string> {
  const record = recordFromText(held, held.text);
  if (record.format === 'rdf') return dublinCoreOf(held.source, record);
  const data = withoutHidden(scope, record.data);
  if (format !== MARCXML) return dublinCoreOf(held.source, { ...record, data, keys: held.keys });
  // The fields that we add may be hidden too.
  return marcXmlOf(withoutHidden(scope, await outgoingRecord(catalogue, held, data)));
}
