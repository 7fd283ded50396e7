/*
 * An edition says: from this second on, we offer the feed up to this position, under this scope. The editions are kept
 * in the job store, and every header follows from them and the feed. So an index can be made again at any time, with the
 * same datestamps, deletions and tokens.
 *
 * The job store also keeps the latest responseDate. An edition gets a later second than that, under a lease, so no
 * change appears behind a harvester's bookmark. A clock only proposes the next second.
 */
import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '@accession/config';
import { type JobStore, Lease } from '@accession/jobs';
import { publishFilePath, readPublishing, type Scope, scopeOf } from '@accession/publishing';
import { pause } from '@accession/service';
import type { OaiSettings } from './settings.ts';

/** What publish.yaml makes public. */
interface Terms {
  readonly scope: Scope;
  /** Differs whenever the file has been touched, and is `null` while there is none. */
  readonly fileVersion: string | null;
}

export interface Edition extends Terms {
  readonly number: number;
  readonly position: number;
  /** In seconds since 1970, as are all times here. It is the datestamp of whatever this edition changes. */
  readonly time: number;
}

export interface Offer {
  readonly edition: Edition;
  readonly responseDate: number;
  readonly earliest?: number;
  /** That of the first `base` under which a request was answered. */
  readonly domain?: string;
  /** The `EXCLUDE_SOURCES` of the service that answers, once one has run. A command may lack that setting. */
  readonly excluded?: readonly string[];
}

type EditionSettings = Omit<OaiSettings, 'OAI_PAGE_RECORDS'>;

const OFFER = 'oai offer';
const EDITION = 'oai edition ';
const LEASE = 'oai editions';
const NOTHING: Scope = { sources: [], except: [], hide: [] };
const BEFORE_THE_FIRST: Edition = { number: 0, position: 0, time: 0, scope: NOTHING, fileVersion: null };

export async function readOffer({ facts }: JobStore): Promise<Offer> {
  return (await facts.get<Offer>(OFFER)) ?? { edition: BEFORE_THE_FIRST, responseDate: 0 };
}

export async function readEdition({ facts }: JobStore, number: number): Promise<Edition> {
  const edition = number === 0 ? BEFORE_THE_FIRST : await facts.get<Edition>(EDITION + number);
  if (!edition) throw new Error(`the job store lacks edition ${number} of OAI-PMH`);
  return edition;
}

export function haveSameTerms(one: Terms, other: Terms): boolean {
  return one.fileVersion === other.fileVersion && isDeepStrictEqual(one.scope, other.scope);
}

/** Notes a change of publish.yaml, so that what is loaded from now on is known to be public or private. */
export async function notePublishing(
  jobs: JobStore,
  settings: EditionSettings,
  signal: AbortSignal,
  { byCommand = false } = {},
): Promise<void> {
  try {
    const offer = await readOffer(jobs);
    const wish = { wantsHead: false, byCommand };
    const terms = await lookAtFile(heededBy(wish, settings, offer));
    if (haveSameTerms(terms, offer.edition) && (byCommand || isExcludedAlike(offer, settings))) return;
    await moveOffer(jobs, settings, wish, signal);
  } catch (error) {
    // A wrong file withdraws nothing, and those who publish say what is wrong with it.
    if (!(error instanceof UsageError)) throw error;
  }
}

export interface Wish {
  /** Whether the feed's latest changes are wanted. A change of publish.yaml always counts. */
  readonly wantsHead: boolean;
  readonly byCommand?: boolean;
  /** It is taken if there is none yet. */
  readonly domain?: string;
}

/** What a request is answered from. It is in the job store before anyone sees it. */
export async function currentOffer(
  jobs: JobStore,
  settings: EditionSettings,
  wish: Wish,
  signal: AbortSignal,
): Promise<Offer> {
  const offer = await readOffer(jobs);
  const isCurrent =
    offer.domain !== undefined &&
    offer.responseDate >= thisSecond() &&
    haveSameTerms(await lookAtFile(settings), offer.edition) &&
    (!wish.wantsHead || (await jobs.feed.head()) === offer.edition.position);
  return isCurrent ? offer : moveOffer(jobs, settings, wish, signal);
}

async function moveOffer(jobs: JobStore, settings: EditionSettings, wish: Wish, signal: AbortSignal): Promise<Offer> {
  const lease = await Lease.waitFor(jobs.leases, LEASE, settings.LEASE_SECONDS, signal);
  try {
    const last = await readOffer(jobs);
    const { scope, fileVersion, position } = await lookAtFileAndFeed(jobs, heededBy(wish, settings, last));
    const excluded = wish.byCommand ? last.excluded : (settings.EXCLUDE_SOURCES ?? []);
    let { edition, earliest } = last;
    if (excluded && !last.excluded) edition = await narrowUnseen(jobs, edition, excluded);
    if (!haveSameTerms({ scope, fileVersion }, edition) || (wish.wantsHead && position !== edition.position)) {
      const time = await secondAfter(last.responseDate);
      edition = { number: edition.number + 1, position, time, scope, fileVersion };
      earliest ??= time;
      await lease.renew();
      await jobs.facts.set(EDITION + edition.number, edition);
    }
    const responseDate = Math.max(last.responseDate, edition.time, thisSecond());
    const offer = { edition, responseDate, earliest, domain: last.domain ?? wish.domain, excluded };
    await lease.keepFresh();
    await jobs.facts.set(OFFER, offer);
    return offer;
  } finally {
    await lease.release();
  }
}

function heededBy({ byCommand }: Wish, settings: EditionSettings, { excluded }: Offer): EditionSettings {
  return byCommand && excluded ? { ...settings, EXCLUDE_SOURCES: [...excluded] } : settings;
}

function isExcludedAlike({ excluded, edition }: Offer, { EXCLUDE_SOURCES = [] }: EditionSettings): boolean {
  return excluded ? isDeepStrictEqual(excluded, EXCLUDE_SOURCES) : edition.number === 0;
}

/** Nobody has seen the editions that commands noted before any service ran, so what that excludes was never public. */
async function narrowUnseen(jobs: JobStore, latest: Edition, excluded: readonly string[]): Promise<Edition> {
  let edition = latest;
  for (let number = 1; number <= latest.number; number++) {
    const { scope, ...rest } = await readEdition(jobs, number);
    edition = { ...rest, scope: scopeOf({ ...scope, except: [...scope.except, ...excluded] }) };
    await jobs.facts.set(EDITION + number, edition);
  }
  return edition;
}

/** The file is read before the feed's head and after it, so that both held at one moment. */
async function lookAtFileAndFeed(jobs: JobStore, settings: EditionSettings): Promise<Terms & { position: number }> {
  for (;;) {
    const terms = await lookAtFile(settings);
    const position = await jobs.feed.head();
    if (haveSameTerms(terms, await lookAtFile(settings))) return { ...terms, position };
  }
}

async function lookAtFile(settings: EditionSettings): Promise<Terms> {
  const { file, scope } = await readPublishing(settings);
  return file ? { scope, fileVersion: await fileVersionIn(settings) } : { scope: NOTHING, fileVersion: null };
}

/** Unlike the time of modification, this one is not kept by a file that is moved away and put back. */
export async function fileVersionIn({ ACCESSION_DATA }: EditionSettings): Promise<string | null> {
  const status = await stat(publishFilePath(ACCESSION_DATA), { bigint: true }).catch(() => undefined);
  return status ? String(status.ctimeNs) : null;
}

/** It waits out the present second, or datestamps would run ahead of the clock while jobs and harvests are busy. */
async function secondAfter(time: number): Promise<number> {
  if (thisSecond() === time) await pause(1000 - (Date.now() % 1000));
  return Math.max(time + 1, thisSecond());
}

function thisSecond(): number {
  return Math.floor(Date.now() / 1000);
}
