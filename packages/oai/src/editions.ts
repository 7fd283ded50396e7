/*
 * An edition is what harvesters see from a certain second on: the feed up to a position, under one scope. A new edition
 * is made when a harvester asks after the feed has grown, or when publish.yaml changes. The editions are kept in the
 * job store, and every header follows from them and the feed. So an index can be made again at any time, with the same
 * datestamps, deletions and tokens.
 *
 * The job store also keeps the latest responseDate. An edition gets a later second than that, under a lease, so no
 * change appears behind a harvester's bookmark, even if the clock goes back.
 */
import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '@accession/config';
import { type JobStore, Lease } from '@accession/jobs';
import { publishFilePath, readPublishing, type Scope, scopeOf } from '@accession/publishing';
import { pause } from '@accession/service';
import type { OaiSettings } from './settings.ts';

/** What publish.yaml makes public. */
interface Visibility {
  readonly scope: Scope;
  /** Differs whenever the file has been touched, and is `null` while there is none. */
  readonly fileVersion: string | null;
}

export interface Edition extends Visibility {
  readonly number: number;
  readonly position: number;
  /** In seconds since 1970, as are all times here. It is the datestamp of whatever this edition changes. */
  readonly time: number;
}

/** The latest edition, and what harvesters have been told and must go on being told. */
export interface PublicState {
  readonly edition: Edition;
  readonly responseDate: number;
  readonly earliest?: number;
  /**
   * The domain in identifiers. It comes from the first `base` under which a request was answered, and never changes.
   */
  readonly domain?: string;
  /** The `EXCLUDE_SOURCES` of the service that answers, once one has run. A command may lack that setting. */
  readonly excluded?: readonly string[];
}

type EditionSettings = Omit<OaiSettings, 'OAI_PAGE_RECORDS'>;

const STATE = 'oai state';
const EDITION = 'oai edition ';
const LEASE = 'oai editions';
const NOTHING: Scope = { sources: [], except: [], hide: [] };
const BEFORE_THE_FIRST: Edition = { number: 0, position: 0, time: 0, scope: NOTHING, fileVersion: null };

export async function readState({ facts }: JobStore): Promise<PublicState> {
  return (await facts.get<PublicState>(STATE)) ?? { edition: BEFORE_THE_FIRST, responseDate: 0 };
}

export async function readEdition({ facts }: JobStore, number: number): Promise<Edition> {
  const edition = number === 0 ? BEFORE_THE_FIRST : await facts.get<Edition>(EDITION + number);
  if (!edition) throw new Error(`the job store lacks edition ${number} of OAI-PMH`);
  return edition;
}

export function haveSameVisibility(one: Visibility, other: Visibility): boolean {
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
    const state = await readState(jobs);
    const query = { wantsHead: false, byCommand };
    const visibility = await readVisibility(settingsFor(query, settings, state));
    if (haveSameVisibility(visibility, state.edition) && (byCommand || hasSameExclusions(state, settings))) return;
    await advanceState(jobs, settings, query, signal);
  } catch (error) {
    // A wrong file withdraws nothing, and those who publish say what is wrong with it.
    if (!(error instanceof UsageError)) throw error;
  }
}

export interface StateQuery {
  /** Whether the feed's latest changes are wanted. A change of publish.yaml always counts. */
  readonly wantsHead: boolean;
  /** The caller is a command, which may lack the service's `EXCLUDE_SOURCES`. */
  readonly byCommand?: boolean;
  /** It is stored if the state has no domain yet. */
  readonly domain?: string;
}

/** What a request is answered from. It is in the job store before anyone sees it. */
export async function currentState(
  jobs: JobStore,
  settings: EditionSettings,
  query: StateQuery,
  signal: AbortSignal,
): Promise<PublicState> {
  const state = await readState(jobs);
  const isCurrent =
    state.domain !== undefined &&
    state.responseDate >= thisSecond() &&
    haveSameVisibility(await readVisibility(settings), state.edition) &&
    (!query.wantsHead || (await jobs.feed.head()) === state.edition.position);
  return isCurrent ? state : advanceState(jobs, settings, query, signal);
}

async function advanceState(
  jobs: JobStore,
  settings: EditionSettings,
  query: StateQuery,
  signal: AbortSignal,
): Promise<PublicState> {
  const lease = await Lease.waitFor(jobs.leases, LEASE, settings.LEASE_SECONDS, signal);
  try {
    const last = await readState(jobs);
    const { scope, fileVersion, position } = await readVisibilityAndHead(jobs, settingsFor(query, settings, last));
    const excluded = query.byCommand ? last.excluded : (settings.EXCLUDE_SOURCES ?? []);
    let { edition, earliest } = last;
    if (excluded && !last.excluded) edition = await excludeFromEarlierEditions(jobs, edition, excluded);
    if (!haveSameVisibility({ scope, fileVersion }, edition) || (query.wantsHead && position !== edition.position)) {
      const time = await secondAfter(last.responseDate);
      edition = { number: edition.number + 1, position, time, scope, fileVersion };
      earliest ??= time;
      await lease.renew();
      await jobs.facts.set(EDITION + edition.number, edition);
    }
    const responseDate = Math.max(last.responseDate, edition.time, thisSecond());
    const state = { edition, responseDate, earliest, domain: last.domain ?? query.domain, excluded };
    await lease.keepFresh();
    await jobs.facts.set(STATE, state);
    return state;
  } finally {
    await lease.release();
  }
}

function settingsFor({ byCommand }: StateQuery, settings: EditionSettings, { excluded }: PublicState): EditionSettings {
  return byCommand && excluded ? { ...settings, EXCLUDE_SOURCES: [...excluded] } : settings;
}

function hasSameExclusions({ excluded, edition }: PublicState, { EXCLUDE_SOURCES = [] }: EditionSettings): boolean {
  return excluded ? isDeepStrictEqual(excluded, EXCLUDE_SOURCES) : edition.number === 0;
}

/**
 * No harvester has seen the editions that commands made before any service ran. So the service's excluded sources can
 * be taken out of them.
 */
async function excludeFromEarlierEditions(
  jobs: JobStore,
  latest: Edition,
  excluded: readonly string[],
): Promise<Edition> {
  let edition = latest;
  for (let number = 1; number <= latest.number; number++) {
    const { scope, ...rest } = await readEdition(jobs, number);
    edition = { ...rest, scope: scopeOf({ ...scope, except: [...scope.except, ...excluded] }) };
    await jobs.facts.set(EDITION + number, edition);
  }
  return edition;
}

/** The file is read before the feed's head and after it, so that both held at one moment. */
async function readVisibilityAndHead(
  jobs: JobStore,
  settings: EditionSettings,
): Promise<Visibility & { position: number }> {
  for (;;) {
    const visibility = await readVisibility(settings);
    const position = await jobs.feed.head();
    if (haveSameVisibility(visibility, await readVisibility(settings))) return { ...visibility, position };
  }
}

async function readVisibility(settings: EditionSettings): Promise<Visibility> {
  const { file, scope } = await readPublishing(settings);
  return file ? { scope, fileVersion: await fileVersionIn(settings) } : { scope: NOTHING, fileVersion: null };
}

/**
 * The inode's time of change. Unlike the time of modification, it differs for a file that was moved away and put back.
 */
export async function fileVersionIn({ ACCESSION_DATA }: EditionSettings): Promise<string | null> {
  const status = await stat(publishFilePath(ACCESSION_DATA), { bigint: true }).catch(() => undefined);
  return status ? String(status.ctimeNs) : null;
}

/** Waits out the present second, or datestamps would run ahead of the clock while jobs and harvests are busy. */
async function secondAfter(time: number): Promise<number> {
  if (thisSecond() === time) await pause(1000 - (Date.now() % 1000));
  return Math.max(time + 1, thisSecond());
}

function thisSecond(): number {
  return Math.floor(Date.now() / 1000);
}
