import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { counted, formatCount } from '@accession/config';
import { shown } from '../http-client.ts';
import type { Harvest, HarvestRequest } from './index.ts';
import { BrokenList, type List, saveList } from './list.ts';
import { choosePrefix } from './prefix.ts';
import { ask } from './provider.ts';

interface LastHarvest {
  readonly prefix?: string;
  /** By the provider's clock, when the last list began that was read to its end. */
  readonly began?: string | undefined;
  readonly digest?: string;
}

type Granularity = 'seconds' | 'days';

interface Selection {
  readonly metadataPrefix: string;
  readonly set: string | undefined;
  readonly since: string | undefined;
  readonly granularity: Granularity;
}

const MOST_RESTARTS = 2;
const HOUR_MS = 60 * 60 * 1000;

/** Saves what has changed at the provider since the bookmark, or all that it holds. */
export async function harvest(request: HarvestRequest): Promise<Harvest> {
  const last: LastHarvest = request.bookmark ?? {};
  const selection = await select(request, last);
  const list = await saveListWithRestarts(request, selection);
  const doubt = doubtAbout(request, selection, list);
  if (doubt) request.log.warn(`${shown(request.url)} ${doubt}`);

  const { since, metadataPrefix: prefix } = selection;
  const began = list.hasSureEnd && !list.hasShifted ? (timeIn(list.responseDate) ?? last.began) : last.began;
  // A provider whose clock went back may have dated changes before `from`.
  const hasClockGoneBack = since !== undefined && began !== undefined && began < fromFor(since, 'seconds');
  const isOnlyOverlap = since !== undefined && list.digest === last.digest;
  return {
    files: isOnlyOverlap ? [] : list.files,
    isWhole: since === undefined && list.hasSureEnd && list.records >= (list.statedSize ?? 1),
    bookmark: { prefix, began: hasClockGoneBack ? undefined : began, digest: list.digest },
  };
}

async function select(request: HarvestRequest, last: LastHarvest): Promise<Selection> {
  const { url, isComplete, bookmark, log } = request;
  const { texts } = await ask(request, { verb: 'Identify' });
  const hidesDeletions = ['no', 'transient'].includes(texts.get('deletedRecord')?.[0] ?? '');
  if (hidesDeletions && !isComplete && !bookmark) {
    log.warn(`${shown(url)} does not report all deletions; "complete: true" in the profile finds them`);
  }
  // People paste the address of a list that they have tried in a browser.
  const pasted = new URL(url).searchParams;
  return {
    metadataPrefix: request.prefix ?? pasted.get('metadataPrefix') ?? last.prefix ?? (await choosePrefix(request)),
    set: request.set ?? pasted.get('set') ?? undefined,
    since: hidesDeletions && isComplete ? undefined : last.began,
    granularity: texts.get('granularity')?.[0]?.includes('T') ? 'seconds' : 'days',
  };
}

/**
 * A restart gives `from` as a day, since some providers fail on a time of day, in the request or in their own token.
 */
async function saveListWithRestarts(request: HarvestRequest, selection: Selection): Promise<List> {
  const { metadataPrefix, set, since, granularity } = selection;
  for (let restarts = 0; ; restarts++) {
    const from = since && fromFor(since, restarts === 0 ? granularity : 'days');
    try {
      return await saveList(request, { verb: 'ListRecords', metadataPrefix, set, from });
    } catch (error) {
      if (!(error instanceof BrokenList) || restarts === MOST_RESTARTS) throw error;
      request.log.info(`${error.message}; starting the list again`);
      for (const name of await readdir(request.folder)) await rm(join(request.folder, name));
    }
  }
}

function doubtAbout({ isComplete }: HarvestRequest, { since, set }: Selection, list: List): string | undefined {
  const { records, statedSize, hasSureEnd, hasShifted } = list;
  const given = `${counted(records, 'record')}${statedSize ? ` of ${formatCount(statedSize)}` : ''}`;
  if (!hasSureEnd)
    return `may have broken off after ${given}; they are loaded, and the next harvest asks for all again`;
  if (hasShifted)
    return `changed its list while it gave ${given}; they are loaded, and the next harvest asks for all again`;
  if (since !== undefined) return undefined;
  if (records === 0) return `has no records${set ? ` in the set ${JSON.stringify(set)}` : ''}`;
  return isComplete && records < (statedSize ?? 0) ? `gave ${given}, so absent records are not deleted` : undefined;
}

/** A provider's `responseDate` in ISO 8601. One with no zone is in UTC, as the protocol demands. */
function timeIn(responseDate = ''): string | undefined {
  const time = Date.parse(/T[\d:.]+$/.test(responseDate) ? `${responseDate}Z` : responseDate);
  return /^\d{4}-\d\d-\d\d/.test(responseDate) && time ? new Date(time).toISOString() : undefined;
}

/** A little before the last harvest began, since a provider may show a change later than it dates it. */
function fromFor(lastHarvest: string, granularity: Granularity): string {
  const before = (hours: number): string => new Date(Date.parse(lastHarvest) - hours * HOUR_MS).toISOString();
  return granularity === 'seconds' ? `${before(1).slice(0, 19)}Z` : before(24).slice(0, 10);
}
