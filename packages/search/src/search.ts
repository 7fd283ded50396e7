import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Catalogue } from '@accession/catalogue';
import { dataFolder, sqliteCodeOf } from '@accession/disk';
import type { JobStore } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { SourcedKey } from '@accession/outgoing';
import { pause, untilDone } from '@accession/service';
import { findDuplicates, findSameTitle } from './duplicates.ts';
import { positionsFor } from './find.ts';
import { emptyIfForeign, readFeed, readPrunedTexts } from './following/catch-up.ts';
import { IndexingThread, type IndexingWork } from './following/indexing-thread.ts';
import { type Listed, SearchIndex } from './search-index.ts';

export interface SearchAdapters {
  readonly jobs: JobStore;
  /** It is asked only for records whose texts format 1 has pruned. */
  readonly catalogue?: (() => Promise<Pick<Catalogue, 'get'> | undefined>) | undefined;
  /** Stops what is under way. */
  readonly signal?: AbortSignal;
}

/** Results, of which only those that are wanted get read. */
export interface Results<Item> {
  readonly count: number;
  list(start?: number, end?: number): Iterable<Item>;
}

interface Opened {
  readonly index: SearchIndex;
  readonly inode: number | undefined;
  thread?: IndexingThread | undefined;
  duplicates?: { readonly change: string; readonly groups: Promise<number[][]> };
}

/** Fewer changes take less time than starting a thread does. */
const FEWEST_CHANGES_FOR_THREAD = 1000;
const POLL_MS = 500;

/** Finds held records. It answers from the index as that is, so a caller first has it `catchUp`. */
export class Search {
  readonly #adapters: SearchAdapters;
  readonly #work: IndexingWork;
  readonly #closing = new AbortController();
  #opening: Promise<Opened | undefined> = Promise.resolve(undefined);
  #catchingUp: Promise<unknown> = Promise.resolve();

  constructor(adapters: SearchAdapters, { ACCESSION_DATA, MONGO_URI, MONGO_DATABASE }: IndexingWork['settings']) {
    this.#adapters = adapters;
    adapters.signal?.addEventListener('abort', () => void this.close().catch(() => {}), { once: true });
    const path = join(dataFolder(ACCESSION_DATA).state, 'search', 'index.sqlite');
    this.#work = { path, settings: { ACCESSION_DATA, MONGO_URI, MONGO_DATABASE } };
  }

  /** How many changes the index has still to read. */
  behind(): Promise<number> {
    const { jobs } = this.#adapters;
    return this.#withIndex(async ({ index }) => {
      await emptyIfForeign(index, jobs);
      return Math.max(0, (await jobs.feed.head()) - index.progress().position);
    });
  }

  /** Reads every change that was committed before the call. */
  catchUp(): Promise<void> {
    const done = this.#catchingUp.then(() => this.#withIndex((opened) => this.#catchUp(opened)));
    this.#catchingUp = done.catch(() => {});
    return done;
  }

  /** From now on, and until it is closed, it catches up by itself. */
  follow(log: Logger): void {
    const { signal } = this.#closing;
    void untilDone('bringing the search index up to date', { log, signal }, async () => {
      for (let reached = 0; !signal.aborted; await pause(POLL_MS, signal)) {
        const head = await this.#adapters.jobs.feed.head();
        if (head !== reached) await this.catchUp();
        reached = head;
      }
    });
  }

  /** The best first. */
  find(text: string, limit: number): Promise<Results<Listed>> {
    return this.#withIndex(async ({ index }) => {
      const positions = positionsFor(index, text, limit);
      return { count: positions.length, list: (start, end) => index.at(positions.slice(start, end)) };
    });
  }

  /** The records of each title that is held more than once. */
  duplicates(): Promise<Results<Listed[]>> {
    return this.#withIndex(async (opened) => {
      const { index } = opened;
      const { change } = index.progress();
      if (opened.duplicates?.change !== change) opened.duplicates = { change, groups: findDuplicates(index) };
      const groups = await opened.duplicates.groups.catch((error: unknown) => {
        delete opened.duplicates;
        throw error;
      });
      function* list(start?: number, end?: number): Iterable<Listed[]> {
        for (const positions of groups.slice(start, end)) {
          const group = index.at(positions);
          if (group.length > 1) yield group;
        }
      }
      return { count: groups.length, list };
    });
  }

  sameTitleAs(key: SourcedKey): Promise<Listed[]> {
    return this.#withIndex(async ({ index }) => findSameTitle(index, key));
  }

  /** The index is then made anew, also in other processes that have it open. */
  discard(): Promise<void> {
    return rm(dirname(this.#work.path), { recursive: true, force: true });
  }

  async close(): Promise<void> {
    this.#closing.abort(this.#adapters.signal?.reason);
    await closeIndex(await this.#opening);
  }

  async #catchUp(opened: Opened): Promise<void> {
    const { jobs, catalogue } = this.#adapters;
    const { index } = opened;
    await emptyIfForeign(index, jobs);
    const head = await jobs.feed.head();
    const { signal } = this.#closing;
    signal.throwIfAborted();
    const behind = head - index.progress().position;
    if (behind >= FEWEST_CHANGES_FOR_THREAD) opened.thread ??= new IndexingThread(this.#work);
    try {
      if (behind > 0) await (opened.thread?.readFeed(head) ?? readFeed(index, jobs, head, signal));
    } catch (error) {
      opened.thread = undefined;
      throw signal.aborted ? signal.reason : error;
    }
    if (catalogue) await readPrunedTexts(index, catalogue);
  }

  /** If the index turns out to be damaged, it is made anew and the work is done again. */
  async #withIndex<T>(work: (opened: Opened) => Promise<T>): Promise<T> {
    try {
      return await work(await this.#open());
    } catch (error) {
      if (!isDamage(error)) throw error;
      await this.discard();
      const opened = await this.#open();
      await this.#catchUp(opened);
      return work(opened);
    }
  }

  /** Opens the file again if another process has discarded it, which the inode shows. */
  #open(): Promise<Opened> {
    const { path } = this.#work;
    const inode = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
    const opening = this.#opening.then(async (opened) => {
      if (opened && opened.inode === inode() && !this.#closing.signal.aborted) return opened;
      await closeIndex(opened);
      this.#closing.signal.throwIfAborted();
      return { index: await SearchIndex.open(path), inode: inode() };
    });
    this.#opening = opening.catch(() => undefined);
    return opening;
  }
}

async function closeIndex(opened: Opened | undefined): Promise<void> {
  await opened?.thread?.close();
  opened?.index.close();
}

function isDamage(error: unknown): boolean {
  return [error, (error as Error).cause].some((one) => /^SQLITE_(?:CORRUPT|NOTADB)/.test(sqliteCodeOf(one) ?? ''));
}
