import { FORMATS } from '../formats/formats.ts';
import { sourceInSetSpec } from '../identifiers.ts';
import { element, textElement } from '../xml.ts';
import { headerElement, recordElements } from './items.ts';
import type { Repository } from './repository.ts';
import type { OaiRequest, ProtocolError } from './request.ts';
import { spanOf } from './request.ts';
import { type Cursor, cursorIn, tokenOf } from './tokens.ts';

/** Only a page of one record may be larger. */
const PAGE_BYTES = 2_000_000;

export const BAD_TOKEN: ProtocolError = { code: 'badResumptionToken', reason: 'this repository gave no such token' };
export const UNKNOWN_FORMAT: ProtocolError = {
  code: 'cannotDisseminateFormat',
  reason: `expected one of the prefixes ${[...FORMATS.keys()].join(', ')}`,
};
const NO_RECORDS: ProtocolError = { code: 'noRecordsMatch', reason: 'no record has this format, set and dates' };

/** A page of ListIdentifiers or ListRecords. */
export async function listPage(repository: Repository, request: OaiRequest): Promise<string | ProtocolError> {
  const { index, edition, pageRecords } = repository;
  const cursor = request.resumptionToken === undefined ? firstCursor(request) : cursorIn(request.resumptionToken);
  if (!cursor) return BAD_TOKEN;
  const format = FORMATS.get(cursor.prefix);
  if (!format) return UNKNOWN_FORMAT;
  const source = cursor.set === undefined ? undefined : sourceInSetSpec(cursor.set);
  if (cursor.set !== undefined && source === undefined) return NO_RECORDS;

  const until = Math.min(cursor.until ?? edition.time, edition.time);
  // One more header is read than fits, so that no token leads to an empty page.
  const found = index.list({ formats: format.of, source, after: cursor.after, until }, pageRecords + 1);
  const headers = found.slice(0, pageRecords);
  const items = await asManyAsFit(
    request.verb === 'ListRecords'
      ? recordElements(repository, headers, format)
      : headers.map((header) => headerElement(repository, header)),
  );
  const last = headers[items.length - 1];
  if (!last) return NO_RECORDS;
  const token = found.length > items.length ? tokenOf({ ...cursor, after: last }) : '';
  if (token || request.resumptionToken) items.push(textElement('resumptionToken', token));
  return element(request.verb, `\n${items.join('\n')}\n`);
}

function firstCursor({ metadataPrefix = '', set, from = '', until = '' }: OaiRequest): Cursor {
  return {
    prefix: metadataPrefix,
    set,
    until: spanOf(until)?.last,
    after: { time: spanOf(from)?.first ?? 0, place: 0 },
  };
}

async function asManyAsFit(items: AsyncIterable<string> | Iterable<string>): Promise<string[]> {
  const taken: string[] = [];
  let bytes = 0;
  for await (const item of items) {
    bytes += Buffer.byteLength(item);
    if (bytes > PAGE_BYTES && taken.length > 0) break;
    taken.push(item);
  }
  return taken;
}
