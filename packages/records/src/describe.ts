import { doiOf, titleOf } from './marc/description.ts';
import { headingOf } from './marc/triples.ts';
import { describeRdf } from './rdf/describe.ts';
import type { MetadataRecord } from './record.ts';

export interface Description {
  /** For an authority record, its heading. */
  readonly title?: string;
  /** Bare, as in `10.1234/abc`. */
  readonly doi?: string;
}

export function describe(record: MetadataRecord): Description {
  if (record.format === 'rdf') return describeRdf(record.id, record.data);
  return { title: titleOf(record.data) ?? headingOf(record.data), doi: doiOf(record.data) };
}
