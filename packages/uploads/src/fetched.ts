/*
 * How the fetcher hands deliveries to an extractor. Each is a folder in `inbox/.fetched/SOURCE/`, which appears whole:
 *
 *   <number>-<id>/files/…          the bytes
 *   <number>-<id>/pending.json      what the delivery is, and the facts to store about it
 *   <number>-<id>/delivery.json    the same file, renamed once the fetcher has stored those facts
 *   <number>-<id>/receipt.json     the extractor's answer, once it has taken the delivery
 *
 * The folder's appearing is the one step at which files count as fetched: whoever fetches next finishes what a killed
 * fetcher left pending. The job has the delivery's id, which is why it cannot be taken twice.
 */
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, rename } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { sourceKey } from '@accession/decisions';
import { dataFolder, removeDeadPartFiles, syncFolder, unlessAbsent, writeWhole } from '@accession/disk';
import type { Facts, Guard } from '@accession/jobs';
import { RECEIPT_FILE, readJsonIfThere, removeIfOld } from './delivery-folders.ts';

export interface FetchedContents {
  /** Paths below `files/`, in the order that they are read. */
  readonly files: readonly string[];
  /** `complete: true` does not apply to it. */
  readonly isPartial: boolean;
  readonly again: boolean;
  readonly allow: readonly Guard[];
  readonly replace?: boolean | undefined;
  /** Facts for the job store, by name. */
  readonly newFacts: Readonly<Record<string, unknown>>;
}

export interface Fetched extends FetchedContents {
  readonly id: string;
  readonly source: string;
  readonly folder: string;
}

/** A repeat names the job that loaded the delivery before. */
export interface FetchedReceipt {
  readonly job: string;
  readonly repeat: boolean;
}

const ROOT = '.fetched';
const DELIVERY_FOLDER = /^\d{8}-[\da-f-]{36}$/;

/** The fetched deliveries of one source. Only the holder of the lease on its fetching may add or remove any. */
export class FetchedDeliveries {
  readonly folder: string;
  readonly #source: string;

  static folderOfAll(data: string): string {
    return join(dataFolder(data).inbox, ROOT);
  }

  static async ofAllSources(data: string): Promise<FetchedDeliveries[]> {
    const names = (await readdir(FetchedDeliveries.folderOfAll(data)).catch(unlessAbsent)) ?? [];
    return names.map((name) => new FetchedDeliveries(data, name));
  }

  constructor(data: string, source: string) {
    this.folder = join(dataFolder(data).inbox, ROOT, sourceKey(source).replace(/^\.*$|[/\\]/g, '_'));
    this.#source = source;
  }

  /** Makes the next delivery of a folder that lies in this one, and has `files/` in it. Gives its id. */
  async add(draft: string, contents: FetchedContents, facts: Pick<Facts, 'set'>): Promise<string> {
    const id = randomUUID();
    const number = Number.parseInt((await this.#names()).at(-1) ?? '0', 10) + 1;
    await syncFolder(join(draft, 'files'));
    await writeWhole(join(draft, 'pending.json'), JSON.stringify({ ...contents, id, source: this.#source }));
    await rename(draft, join(this.folder, `${String(number).padStart(8, '0')}-${id}`));
    await syncFolder(this.folder);
    await this.finishPending(facts);
    return id;
  }

  /** Stores the facts of the last delivery if that has not been done, and only then lets extractors see it. */
  async finishPending(facts: Pick<Facts, 'set'>): Promise<void> {
    const last = (await this.#names()).at(-1);
    const pending = last && (await read(join(this.folder, last), 'pending.json'));
    if (!pending) return;
    for (const [name, value] of Object.entries(pending.newFacts)) await facts.set(name, value);
    await rename(join(pending.folder, 'pending.json'), join(pending.folder, 'delivery.json'));
    await syncFolder(pending.folder);
  }

  /** In the order that they were fetched. */
  async list(): Promise<Fetched[]> {
    return this.#read(await this.#names());
  }

  /** The deliveries that have no receipt. They get their receipts in order, so only the last few are looked at. */
  async waiting(): Promise<Fetched[]> {
    const names = await this.#names();
    const lastTaken = names.findLastIndex((name) => existsSync(join(this.folder, name, RECEIPT_FILE)));
    return this.#read(names.slice(lastTaken + 1));
  }

  /** Whether the last delivery is still pending. The end of that does not show in this folder's list of names. */
  async hasPending(): Promise<boolean> {
    const last = (await this.#names()).at(-1);
    return last !== undefined && existsSync(join(this.folder, last, 'pending.json'));
  }

  /**
   * Removes the old deliveries. The last one stays, and so does the last complete one, whose files the next may reuse.
   */
  async removeOld(): Promise<void> {
    const all = await this.list();
    const lastComplete = all.findLast(({ isPartial }) => !isPartial);
    for (const { folder } of all.slice(0, -1).filter((one) => one !== lastComplete)) {
      await removeIfOld(folder);
    }
    await removeDeadPartFiles(this.folder);
  }

  async #names(): Promise<string[]> {
    const names = (await readdir(this.folder).catch(unlessAbsent)) ?? [];
    return names.filter((name) => DELIVERY_FOLDER.test(name)).sort();
  }

  async #read(names: readonly string[]): Promise<Fetched[]> {
    const deliveries: Fetched[] = [];
    for (const name of names) {
      const delivery = await read(join(this.folder, name), 'delivery.json');
      if (delivery) deliveries.push(delivery);
    }
    return deliveries;
  }
}

/** The fetched delivery that has a file at this path below `inbox/`, if there is one. */
export async function fetchedAt(data: string, inboxPath: string): Promise<Fetched | undefined> {
  const steps = inboxPath.split(sep).slice(0, 3);
  return steps[0] === ROOT ? read(join(dataFolder(data).inbox, ...steps), 'delivery.json') : undefined;
}

export function pathsOfFetched({ folder, files }: Fetched): string[] {
  return files.map((file) => join(folder, 'files', file));
}

export function receiptOfFetched({ folder }: Fetched): Promise<FetchedReceipt | undefined> {
  return readJsonIfThere(join(folder, RECEIPT_FILE));
}

export function writeReceiptOfFetched({ folder }: Fetched, receipt: FetchedReceipt): Promise<void> {
  return writeWhole(join(folder, RECEIPT_FILE), JSON.stringify(receipt));
}

async function read(folder: string, file: string): Promise<Fetched | undefined> {
  const delivery = await readJsonIfThere<Fetched>(join(folder, file));
  return delivery && { ...delivery, folder };
}
