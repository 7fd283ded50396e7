import { mostParts, sizeLimit, tooMany } from '../reading/limits.ts';
import type { RdfRecord } from './rdf-record.ts';

/** UTF-8 takes no more than this for one unit of a JavaScript string. */
const MOST_BYTES_A_UNIT = 3;

/** The reason to reject a record that is over the limits, as a record can be after merging. */
export function whyRdfIsTooLarge(data: RdfRecord, maxRecordBytes: number): string | undefined {
  if (data.length * MOST_BYTES_A_UNIT <= maxRecordBytes && data.length <= mostParts(maxRecordBytes)) return undefined;
  let triples = 0;
  for (let end = data.indexOf('\n'); end >= 0; end = data.indexOf('\n', end + 1)) triples += 1;
  return limitPassedBy({ bytes: Buffer.byteLength(data), triples }, maxRecordBytes);
}

/** The same reason, for a record that is still being put together. */
export function limitPassedBy(
  { bytes, triples }: { readonly bytes: number; readonly triples: number },
  maxRecordBytes: number,
): string | undefined {
  if (bytes > maxRecordBytes) return `the record is larger than ${sizeLimit(maxRecordBytes)}`;
  return triples > mostParts(maxRecordBytes) ? `the record has ${tooMany('triples', maxRecordBytes)}` : undefined;
}
