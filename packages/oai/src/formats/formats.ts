import type { Format } from '@accession/records';

export interface MetadataFormat {
  readonly namespace: string;
  readonly schema: string;
  /** The records that can be given in it. */
  readonly of: readonly Format[];
}

export const MARCXML: MetadataFormat = {
  namespace: 'http://www.loc.gov/MARC21/slim',
  schema: 'http://www.loc.gov/standards/marcxml/schema/MARC21slim.xsd',
  of: ['marc'],
};

export const OAI_DC: MetadataFormat = {
  namespace: 'http://www.openarchives.org/OAI/2.0/oai_dc/',
  schema: 'http://www.openarchives.org/OAI/2.0/oai_dc.xsd',
  of: ['marc', 'rdf'],
};

/** By prefix. */
export const FORMATS: ReadonlyMap<string, MetadataFormat> = new Map([
  ['oai_dc', OAI_DC],
  ['marc21', MARCXML],
  ['marcxml', MARCXML],
]);
