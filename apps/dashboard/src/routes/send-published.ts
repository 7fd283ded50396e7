import { hash } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { OpenFile } from '@accession/storage';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { allowsRange, fresh, preconditionFailed } from 'fresh';
import Negotiator from 'negotiator';
import { combineRanges, parse, type Range } from 'range-parser';
import type { Exchange } from '../dashboard.ts';
import { attachment } from './send-file.ts';

const LEAST_GZIP_BYTES = 1024;
/** Dumps are compressed anew for each download, so speed counts for more than size. */
const GZIP_LEVEL = 3;
const NONE_SATISFIABLE = 2;

export type Representation = Pick<OpenFile, 'bytes' | 'version' | 'read'> & { readonly modified?: Date };

export function inMemory(text: string, modified?: Date): Representation {
  const content = Buffer.from(text);
  return {
    bytes: content.length,
    version: hash('sha256', content, 'base64url'),
    modified,
    async *read(start: number, end: number): AsyncIterable<Uint8Array> {
      yield content.subarray(start, end);
    },
  };
}

/** Answers GET and HEAD as RFC 9110 has it, with conditions, one range, or gzip. A `name` makes it a download. */
export async function sendPublished(c: Exchange, file: Representation, type: string, name?: string): Promise<Response> {
  const { incoming, outgoing } = c.env;
  const asked = incoming.headers;
  const mayGzip = file.bytes >= LEAST_GZIP_BYTES && asked.range === undefined;
  const isGzip = mayGzip && new Negotiator(incoming).encoding(['gzip', 'identity']) === 'gzip';
  const validators: Record<string, string> = {
    etag: isGzip ? `W/"${file.version}-gzip"` : `"${file.version}"`,
    ...(file.modified && { 'last-modified': file.modified.toUTCString() }),
    vary: 'Accept-Encoding',
  };
  const current = { getHeader: (header: string): string | undefined => validators[header] };
  if (preconditionFailed(asked, current)) return c.body(null, 412, validators);
  if (fresh(asked, current)) return c.body(null, 304, validators);

  const wantsRange = c.req.method === 'GET' && allowsRange(asked, current);
  const range = wantsRange ? rangeIn(asked.range, file.bytes) : undefined;
  if (range === 'outside') return c.body(null, 416, { ...validators, 'content-range': `bytes */${file.bytes}` });
  const [start, end] = range ? [range.start, range.end + 1] : [0, file.bytes];
  const headers = {
    ...validators,
    'content-type': type,
    'accept-ranges': 'bytes',
    ...(isGzip ? { 'content-encoding': 'gzip' } : { 'content-length': String(end - start) }),
    ...(range && { 'content-range': `bytes ${range.start}-${range.end}/${file.bytes}` }),
    ...(name !== undefined && { 'content-disposition': attachment(name) }),
  };
  if (c.req.method === 'HEAD') return c.body(null, 200, headers);
  outgoing.writeHead(range ? 206 : 200, headers);
  const content = file.read(start, end);
  await (isGzip ? pipeline(content, createGzip({ level: GZIP_LEVEL }), outgoing) : pipeline(content, outgoing));
  return RESPONSE_ALREADY_SENT;
}

/** A header that is malformed, or asks for several separate ranges, gets the whole file. */
function rangeIn(header: string | undefined, bytes: number): Range | 'outside' | undefined {
  const { type, code, ranges } = parse(bytes, header ?? '');
  if (type !== 'bytes') return undefined;
  if (code === NONE_SATISFIABLE && ranges.length === 0) return 'outside';
  const combined = combineRanges(ranges);
  return combined.length === 1 ? combined[0] : undefined;
}
