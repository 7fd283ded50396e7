/*
 * A list is a chain of pages, and the danger is to take a chain that broke for one that ended. An empty token is the
 * proper end, but providers also end with no token, with an empty page, or with `noRecordsMatch`. So the end is judged by
 * what else is known: the size that the provider stated, and whether the last page was a short one. A list whose end is in
 * doubt is delivered, but it neither moves the bookmark nor deletes what it lacks.
 */

import { createHash } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { counted, formatCount, UsageError } from '@accession/config';
import { shown } from '../http-client.ts';
import type { HarvestRequest } from './index.ts';
import { LoopGuard } from './loop-guard.ts';
import { ask, describeError, type Query, type Received } from './provider.ts';
import { Tally } from './tally.ts';

export interface List {
  /** The pages that hold records. */
  readonly files: readonly string[];
  /** How many records it holds. A record that came twice counts once. */
  readonly records: number;
  readonly statedSize: number | undefined;
  /** A hash that is the same for lists that hold the same records. */
  readonly digest: string;
  /** The first page's date, as the provider wrote it. */
  readonly responseDate: string | undefined;
  readonly hasSureEnd: boolean;
  /** It changed while it was read, in a way that can hide a record. */
  readonly hasShifted: boolean;
}

/** The provider will not go on with this list, but may give it from the start. */
export class BrokenList extends Error {}

const FAULTS_OF_PROFILE = ['cannotDisseminateFormat', 'noSetHierarchy'];
// A page is delivered as it came, but for two changes. It is read as Latin-1, which leaves all other bytes as they are.
const TOKEN = /(<(?:[\w.-]+:)?resumptionToken[^<>]*>)(?:<!\[CDATA\[[^\]]*\]\]>|[^<])*/;
const FORBIDDEN = /[\0-\x08\v\f\x0e-\x1f]|&#(?:x0*(?:[0-8bcef]|1[\da-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));/gi;
const MOST_BYTES_IN_MEMORY = 32 << 20;

/** Saves the pages of one ListRecords in the request's folder. */
export async function saveList(request: HarvestRequest, first: Query): Promise<List> {
  const { url, folder, log, onProgress } = request;
  const [files, lengths, hash] = [[] as string[], [] as number[], createHash('sha256')];
  const [loops, tally] = [new LoopGuard(shown(url)), new Tally()];
  let [records, bytesBefore, wasRepeated] = [0, 0, false];
  let statedSize: number | undefined;
  let responseDate: string | undefined;

  for (let query = first; ; ) {
    const name = `page-${String(files.length + 1).padStart(6, '0')}.xml`;
    const path = join(folder, name);
    const page = await ask(request, query, { path, bytesBefore });
    requireList(request, query, page, { records, statedSize });
    if (query === first) responseDate = page.texts.get('responseDate')?.[0];
    else wasRepeated ||= page.wasRepeated;
    statedSize = page.listSize ?? statedSize;
    tally.note(page);

    if (page.records === 0) await rm(path);
    else {
      if (page.isRdf && (await blankControlCharacters(path, page.bytes)))
        log.warn(`${name} of ${shown(url)} has control characters that XML forbids; each was read as a space`);
      files.push(name);
      lengths.push(page.records);
      hash.update(page.digest);
      records += page.records;
      bytesBefore += page.bytes;
      onProgress(`harvested ${counted(records, 'record')}`, statedSize && Math.min(1, records / statedSize));
    }

    if (!page.token) {
      const hasSureEnd = query === first || isSureEnd(page, { records, statedSize, lengths, wasRepeated });
      const last = files.at(-1);
      if (hasSureEnd && last && page.records === 0) await removeToken(join(folder, last));
      const { different, hasShifted } = tally.judge(records);
      const sizes = { records: different, statedSize: tally.announced || undefined };
      return { files, ...sizes, digest: hash.digest('base64'), responseDate, hasSureEnd, hasShifted };
    }
    loops.note(page);
    query = { verb: first.verb, resumptionToken: page.token };
  }
}

type Progress = Pick<List, 'records' | 'statedSize'>;

/** Throws unless the answer is a page of the list, or may be its end. */
function requireList(request: HarvestRequest, query: Query, page: Received, { records, statedSize }: Progress): void {
  const provider = shown(request.url);
  if (page.otherFormat && records === 0 && !request.bookmark) {
    throw new UsageError(
      `${provider} gives its records as <${page.otherFormat.slice(0, 40)}>: expected MARCXML or RDF; change prefix in the profile, or leave it out`,
    );
  }
  if (!page.error) {
    if (!page.texts.has('ListRecords')) throw new Error(`${provider} answered ListRecords with no list`);
    return;
  }
  if (page.error.code === 'noRecordsMatch' && records >= (statedSize ?? 0)) return;
  const answered = `${provider} answered with the error ${describeError(page, request.url)}`;
  if (query.resumptionToken) {
    const stated = statedSize ? ` of ${formatCount(statedSize)}` : '';
    throw new BrokenList(`${answered} to its own resumption token, after ${counted(records, 'record')}${stated}`);
  }
  if (page.error.code === 'badArgument' && query.from?.includes('T')) throw new BrokenList(answered);
  if (!FAULTS_OF_PROFILE.includes(page.error.code) && page.error.code !== 'badArgument') throw new Error(answered);
  throw new UsageError(`${answered}: check set and prefix in the profile`);
}

/** Whether a list of several pages has really ended. See the note at the top. */
function isSureEnd(
  last: Received,
  { records, statedSize, lengths, wasRepeated }: Progress & { lengths: readonly number[]; wasRepeated: boolean },
): boolean {
  if (statedSize !== undefined && records >= statedSize) return true;
  if (statedSize !== undefined && wasRepeated) return false;
  if (last.token === '' || (statedSize === undefined && !last.error)) return true;
  const [full = 0, final = 0] = [lengths[0], lengths.at(-1)];
  return final < full && lengths.slice(0, -1).every((length) => length === full);
}

/** For a page whose token led to no more records. The extractor would take it for a harvest that lacks its last page. */
async function removeToken(path: string): Promise<void> {
  await writeFile(path, (await readFile(path, 'latin1')).replace(TOKEN, '$1'), 'latin1');
}

/** In RDF, one control character would cost every record of its page. Tells whether there was any. */
async function blankControlCharacters(path: string, bytes: number): Promise<boolean> {
  if (bytes > MOST_BYTES_IN_MEMORY) return false;
  const text = await readFile(path, 'latin1');
  const blanked = text.replace(FORBIDDEN, ' ');
  if (blanked !== text) await writeFile(path, blanked, 'latin1');
  return blanked !== text;
}
