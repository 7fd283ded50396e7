import type { Storage } from '@accession/storage';
import { JsonListSplitter } from './json-list.ts';

/** One item a line, so that `grep` and `diff` work on the files. */
export const BETWEEN_ITEMS = ',\n';

/** What a file of deposits or events says before its list. */
export interface ListHead {
  /** `undefined` in a file of Crossref's stasher that states it after the list. */
  readonly total: number | undefined;
  readonly partial: boolean;
  readonly digest: string | undefined;
  readonly namesRecords?: boolean;
}

const HEAD_BYTES = 512;

/** Gives `undefined` if there is no such file. */
export async function readHead(storage: Storage, key: string): Promise<ListHead | undefined> {
  const start = await storage.readStart(key, HEAD_BYTES);
  if (!start) return undefined;
  const [head = ''] = start.toString().split('[', 1);
  const total = /"total(?:-events)?":\s*(\d+)\D/.exec(head)?.[1];
  return {
    total: total === undefined ? undefined : Number(total),
    partial: /"partial":\s*true/.test(head),
    digest: /"digest":\s*"(\w+)"/.exec(head)?.[1],
    namesRecords: /"names-records":\s*true/.test(head),
  };
}

/** Hands over each object of the file's list, with its text. */
export async function readList(
  storage: Storage,
  key: string,
  name: 'deposits' | 'events',
  take: (item: Record<string, unknown>, text: string) => void,
): Promise<void> {
  const splitter = new JsonListSplitter(name);
  try {
    for await (const bytes of storage.read(key)) for (const text of splitter.push(bytes)) take(parseObject(text), text);
    splitter.end();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Error(
      `${storage.location}/${key} is damaged (${error.message}): mend it, or remove it to have it made again`,
    );
  }
}

export function parseObject(text: string): Record<string, unknown> {
  if (!text.startsWith('{')) throw new SyntaxError(`found ${JSON.stringify(text.slice(0, 40))}, expected an object`);
  return JSON.parse(text);
}
