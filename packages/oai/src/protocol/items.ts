import type { HeldRecord } from '@accession/catalogue';
import type { MetadataFormat } from '../formats/formats.ts';
import { metadataOf } from '../formats/metadata.ts';
import type { Header } from '../headers/header-index.ts';
import { identifierOf, setSpecOf } from '../identifiers.ts';
import { element, textElement } from '../xml.ts';
import type { Repository } from './repository.ts';
import { datestampOf } from './request.ts';

const TEXTS_AT_ONCE = 50;

export function headerElement({ domain }: Repository, header: Header): string {
  const content =
    textElement('identifier', identifierOf(domain, header)) +
    textElement('datestamp', datestampOf(header.time)) +
    textElement('setSpec', setSpecOf(header.source));
  return element('header', content, { status: header.isDeleted ? 'deleted' : undefined });
}

/**
 * Gives a `record` element for each header. The catalogue may be ahead of the edition: a record that has changed or
 * gone since is given as it is now, and comes again with the datestamp of that change.
 */
export async function* recordElements(
  repository: Repository,
  headers: readonly Header[],
  format: MetadataFormat,
): AsyncIterable<string> {
  const { catalogue, edition } = repository;
  for (let start = 0; start < headers.length; start += TEXTS_AT_ONCE) {
    const batch = headers.slice(start, start + TEXTS_AT_ONCE);
    const records = await recordsOf(repository, batch);
    for (const header of batch) {
      const held = records.get(header);
      const metadata = held ? element('metadata', await metadataOf(catalogue, edition.scope, held, format)) : '';
      yield element('record', headerElement(repository, { ...header, isDeleted: !held }) + metadata);
    }
  }
}

async function recordsOf(
  { catalogue }: Repository,
  headers: readonly Header[],
): Promise<Map<Header, HeldRecord | undefined>> {
  const records = new Map<Header, HeldRecord | undefined>();
  for (const source of new Set(headers.map(({ source }) => source))) {
    const held = headers.filter((header) => header.source === source && !header.isDeleted);
    const found = await catalogue.find(source, held);
    for (const [at, header] of held.entries()) records.set(header, found[at]?.[0]);
  }
  return records;
}
