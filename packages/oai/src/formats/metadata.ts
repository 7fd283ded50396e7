import type { Catalogue } from '@accession/catalogue';
import { type Scope, withoutHidden } from '@accession/publishing';
import { recordFromText } from '@accession/records';
import type { SourcedKey } from '../headers/header-index.ts';
import { dublinCoreOf } from './dublin-core.ts';
import { MARCXML, type MetadataFormat } from './formats.ts';
import { marcXmlOf } from './marcxml.ts';
import { outgoingRecord } from './outgoing.ts';

/** What the public gets of a record. */
export async function metadataOf(
  catalogue: Pick<Catalogue, 'find'>,
  scope: Scope,
  held: SourcedKey & { readonly text: string },
  format: MetadataFormat,
): Promise<string> {
  const record = recordFromText(held, held.text);
  if (record.format === 'rdf') return dublinCoreOf(held.source, record);
  const data = withoutHidden(scope, record.data);
  if (format !== MARCXML) return dublinCoreOf(held.source, { ...record, data });
  // The fields that we add may be hidden too.
  return marcXmlOf(withoutHidden(scope, await outgoingRecord(catalogue, held, data)));
}
