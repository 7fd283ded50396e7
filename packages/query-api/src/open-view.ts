// Gives a view from a day's pack, with the very bytes that the stasher would have written as a file. The view's length
// is worked out first, for HTTP. Then its events are read one block at a time, so a large day needs no more memory.
import { hash } from 'node:crypto';
import type { OpenFile, Storage } from '@accession/storage';
import { readDays } from './day-list.ts';
import {
  DAY_VIEW,
  type Day,
  INDEX_KEY,
  isWorkView,
  linkTo,
  packKey,
  placeOf,
  sourceView,
  type View,
  viewKey,
} from './keys.ts';
import { type Block, hashOf, type Pack, readPack, type Share, shareOf } from './pack.ts';
import { BETWEEN_ITEMS, linksAndListStart, sourceOf, VIEW_END, viewStart } from './view-text.ts';

/** A stretch of a view whose length is known before it is read. */
interface Stretch {
  readonly bytes: number;
  read(): Promise<Buffer>;
}

/** The events that one block gives to a view. */
interface Run extends Stretch {
  readonly events: number;
}

interface Layout {
  readonly firstLine: Buffer;
  readonly runs: readonly Run[];
  /** When the links of the first line may last have changed, if they do not come from the pack. */
  readonly linked?: Date | undefined;
}

type Belongs = (event: Record<string, unknown>) => boolean;

/**
 * Opens a file of the API, whether it is stored as it is or in a pack. Gives `undefined` if there is none.
 * The stored file comes from `open`, which may refuse it.
 */
export async function openView(
  query: Storage,
  key: string,
  open = (storedKey: string): Promise<OpenFile | undefined> => query.open(storedKey),
): Promise<OpenFile | undefined> {
  const place = placeOf(key);
  const plain = await open(key);
  if (plain || !place) return plain;
  const pack = await open(packKey(place.day));
  // The stasher may have just replaced the pack with plain files.
  if (!pack) return open(key);
  let view: OpenFile | undefined;
  try {
    const layout = await layoutOf(query, await readPack(pack), place.day, place.view);
    view = layout && fileOf(pack, layout);
    return view;
  } catch (error) {
    throw new Error(`${key} cannot be read from ${query.location}/${packKey(place.day)}: ${(error as Error).message}`);
  } finally {
    if (!view) await pack.close();
  }
}

async function layoutOf(query: Storage, pack: Pack, day: Day, view: View): Promise<Layout | undefined> {
  if (view !== DAY_VIEW) return isWorkView(view) ? ofWork(pack, day, view) : ofSource(query, pack, day, view);
  return { firstLine: await pack.firstLine(), runs: pack.blocks.map((block) => runOf(block, block, () => true)) };
}

async function ofSource(query: Storage, { urlBase, blocks }: Pack, day: Day, view: View): Promise<Layout | undefined> {
  const sources = new Set(blocks.flatMap((block) => block.sources.map(({ source }) => source)));
  const source = [...sources].find((name) => sourceView(name) === view);
  if (source === undefined) return undefined;
  const runs = blocks.flatMap((block) => {
    const share = block.sources.find((ofOne) => ofOne.source === source);
    return share ? [runOf(block, share, (event) => sourceOf(event) === source)] : [];
  });

  const index = await query.open(INDEX_KEY);
  await index?.close();
  const days = (await readDays(query))
    .filter((entry) => entry.sources.some(({ source_id }) => source_id === source))
    .map((entry) => entry.day);
  const neighbours = { previous: days.findLast((other) => other < day), next: days.find((other) => other > day) };
  const links = linksAndListStart(urlBase, day, view, neighbours);
  return { firstLine: firstLineOf(runs, links), runs, linked: index?.modified };
}

async function ofWork({ urlBase, blocks }: Pack, day: Day, view: View): Promise<Layout | undefined> {
  // An event links to both views of its work, so its links tell whether it is in this one.
  const link = linkTo(urlBase, viewKey(day, view));
  const belongs: Belongs = (event) => event.work_url === link || event.work_source_url === link;
  // The view may be that of a work and a source, or its DOI may only end like one.
  const hashes = [view, view.replace(/sources\/[^/]+\/$/, '')].map(hashOf);
  const runs: Run[] = [];
  for (const block of blocks.filter(({ works }) => hashes.some((hash) => works.includes(hash)))) {
    const share = shareOf(await eventsIn(block, belongs));
    if (share.events > 0) runs.push(runOf(block, share, belongs));
  }
  if (runs.length === 0) return undefined;
  return { firstLine: firstLineOf(runs, linksAndListStart(urlBase, day, view, undefined)), runs };
}

function firstLineOf(runs: readonly Run[], links: string): Buffer {
  return Buffer.from(viewStart(runs.reduce((sum, { events }) => sum + events, 0)) + links);
}

function runOf(block: Block, { events, bytes }: Share, belongs: Belongs): Run {
  const readSome = async (): Promise<Buffer> => Buffer.from((await eventsIn(block, belongs)).join(BETWEEN_ITEMS));
  return {
    events,
    bytes: bytes + (events - 1) * BETWEEN_ITEMS.length,
    read: events === block.events ? block.read : readSome,
  };
}

async function eventsIn(block: Block, belongs: Belongs): Promise<string[]> {
  const texts = (await block.read()).toString().split(BETWEEN_ITEMS);
  return texts.filter((text) => belongs(JSON.parse(text)));
}

function fileOf(pack: OpenFile, { firstLine, runs, linked }: Layout): OpenFile {
  const fixed = (content: Buffer): Stretch => ({ bytes: content.length, read: async () => content });
  const between = fixed(Buffer.from(BETWEEN_ITEMS));
  const events = runs.flatMap((run, index) => (index === 0 ? [run] : [between, run]));
  const stretches = [fixed(firstLine), ...events, fixed(Buffer.from(VIEW_END))];
  return {
    bytes: stretches.reduce((sum, { bytes }) => sum + bytes, 0),
    modified: linked && linked > pack.modified ? linked : pack.modified,
    version: `${pack.version}-${hash('sha256', firstLine).slice(0, 16)}`,
    async *read(start: number, end: number): AsyncIterable<Uint8Array> {
      let at = 0;
      for (const { bytes, read } of stretches) {
        if (at < end && at + bytes > start) yield (await read()).subarray(Math.max(start - at, 0), end - at);
        at += bytes;
      }
    },
    close: () => pack.close(),
  };
}
