/*
 * The index reads the feed from its beginning, and keeps its position in its own file, in the transaction that takes
 * the changes. So it may be killed at any point, and any number of processes may bring it up to date at once.
 *
 * `prune` need not wait for it. A change whose text was pruned has been replaced by a later one, which the index comes
 * to. Only format 1 has pruned current versions too, and those are read from the catalogue.
 */
import { setImmediate } from 'node:timers/promises';
import type { Catalogue } from '@accession/catalogue';
import type { FeedChange, JobStore } from '@accession/jobs';
import type { SourcedKey } from '@accession/outgoing';
import { type Row, rowOf } from '../entries/row.ts';
import type { Progress, SearchIndex } from '../search-index.ts';

const CHANGES_AT_ONCE = 2000;
const CHARACTERS_AT_ONCE = 8_000_000;
const LOOKUPS_AT_ONCE = 200;

/** Empties an index that was made from another job store, or from this one before it was restored from a backup. */
export async function emptyIfForeign(index: SearchIndex, jobs: JobStore): Promise<void> {
  const progress = index.progress();
  const { store, position, change } = progress;
  if (store !== jobs.identity || (await changeAt(jobs, position)) !== change) index.empty(progress, jobs.identity);
}

export async function readFeed(index: SearchIndex, jobs: JobStore, until: number, signal: AbortSignal): Promise<void> {
  for (let from = index.progress(); from.position < until; from = index.progress()) {
    if (await readFrom(from, { index, jobs, until, signal })) return;
  }
}

export async function readPrunedTexts(
  index: SearchIndex,
  open: () => Promise<Pick<Catalogue, 'get'> | undefined>,
): Promise<void> {
  for (let after = 0; ; await setImmediate()) {
    const lacking = index.withoutText(after, LOOKUPS_AT_ONCE);
    const catalogue = lacking.length > 0 && (await open());
    if (!catalogue) return;
    for (const source of new Set(lacking.map(({ source }) => source))) {
      const keys = lacking.filter((key) => key.source === source);
      const texts = await catalogue.get(source, keys);
      index.fillInTexts(keys.flatMap((key, at) => (texts[at] ? rowOf(key, texts[at]) : [])));
    }
    after = lacking.at(-1)?.position ?? after;
  }
}

/** Gives `false` as soon as another process has got ahead. */
async function readFrom(
  start: Progress,
  { index, jobs, until, signal }: { index: SearchIndex; jobs: JobStore; until: number; signal: AbortSignal },
): Promise<boolean> {
  const latest = new Map<string, { readonly key: SourcedKey; readonly row: Row | undefined }>();
  let [from, characters] = [start, 0];
  for await (const change of jobs.feed.read({ after: start.position, until, withTexts: true })) {
    const { source, format, id, position, status, after } = change;
    if (change.inCatalogue) {
      const name = `${source}\0${format}\0${id}`;
      // This keeps the rows in order of position, in which FTS5 takes them fastest.
      latest.delete(name);
      latest.set(name, { key: { source, format, id }, row: status === 'deleted' ? undefined : rowOf(change, after) });
      characters += after?.length ?? 0;
    }
    if (position < until && position - from.position < CHANGES_AT_ONCE && characters < CHARACTERS_AT_ONCE) continue;
    await setImmediate();
    signal.throwIfAborted();
    const to = { store: jobs.identity, position, change: nameOf(change) };
    const changed = [...latest.values()];
    const [keys, rows] = [changed.map(({ key }) => key), changed.flatMap(({ row }) => row ?? [])];
    if (!index.advance(from, to, keys, rows)) return false;
    latest.clear();
    [from, characters] = [to, 0];
  }
  return true;
}

async function changeAt(jobs: JobStore, position: number): Promise<string | undefined> {
  if (position === 0) return '';
  for await (const change of jobs.feed.read({ after: position - 1, until: position })) return nameOf(change);
  return undefined;
}

function nameOf({ job, sequence, committedAt }: FeedChange): string {
  return `${job} ${sequence} ${committedAt}`;
}
