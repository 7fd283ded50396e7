import { pipeline } from 'node:stream';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import type { Storage } from '@accession/storage';
import { JsonListSplitter } from './json-list.ts';

export const GZIP_ENDING = '.gz';

/** What a file of deposits or events says before its list. */
export interface ListHead {
  readonly key: string;
  /** It is `undefined` in a file of Crossref's stasher that states the total after the list. */
  readonly total: number | undefined;
  readonly partial: boolean;
  readonly digest: string | undefined;
  readonly namesRecords?: boolean;
}

const HEAD_BYTES = 512;
const UNPACKED_PIECE_BYTES = 256 * 1024;

/** Gives `undefined` if there is no such file. */
export async function readHead(storage: Storage, key: string): Promise<ListHead | undefined> {
  const start = await storage.readStart(key, HEAD_BYTES);
  if (!start) return undefined;
  const [head = ''] = textOfStart(start, `${storage.location}/${key}`).split('[', 1);
  const total = /"total(?:-events)?":\s*(\d+)\D/.exec(head)?.[1];
  return {
    key,
    total: total === undefined ? undefined : Number(total),
    partial: /"partial":\s*true/.test(head),
    digest: /"digest":\s*"(\w+)"/.exec(head)?.[1],
    namesRecords: /"names-records":\s*true/.test(head),
  };
}

/** Hands over each object of a file's list, with its text. `path` names the file in errors, and tells if it is gzip. */
export async function readList(
  content: AsyncIterable<Uint8Array>,
  path: string,
  name: 'deposits' | 'events',
  take: (item: Record<string, unknown>, text: string) => void,
): Promise<void> {
  const splitter = new JsonListSplitter(name);
  try {
    for await (const bytes of path.endsWith(GZIP_ENDING) ? gunzipped(content) : content) {
      for (const text of splitter.push(bytes)) take(parseObject(text), text);
    }
    splitter.end();
  } catch (error) {
    throw namingTheFile(error, path);
  }
}

function gunzipped(content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  // An error of either stream reaches whoever reads the last one, so the callback has nothing to do.
  return pipeline(content, createGunzip({ chunkSize: UNPACKED_PIECE_BYTES }), () => {});
}

function textOfStart(start: Buffer, path: string): string {
  try {
    return (path.endsWith(GZIP_ENDING) ? gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }) : start).toString();
  } catch (error) {
    throw namingTheFile(error, path);
  }
}

/** Errors of JSON and of gzip do not say which file is damaged. */
function namingTheFile(error: unknown, path: string): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (!(error instanceof SyntaxError || String(code).startsWith('Z_'))) return error;
  return new Error(`${path} is damaged (${message}): mend it, or remove it to have it made again`);
}

export function parseObject(text: string): Record<string, unknown> {
  if (!text.startsWith('{')) throw new SyntaxError(`found ${JSON.stringify(text.slice(0, 40))}, expected an object`);
  return JSON.parse(text);
}
