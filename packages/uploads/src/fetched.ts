/*
 * How the fetcher hands deliveries to an extractor. Each is a folder in `inbox/.fetched/SOURCE/`, which appears whole:
 *
 *   <number>-<id>/files/…          the bytes
 *   <number>-<id>/sealed.json      what the delivery is, and what the fetcher is to remember of it
 *   <number>-<id>/delivery.json    the same file, renamed once the fetcher has remembered that
 *   <number>-<id>/receipt.json     the extractor's answer, once it has taken the delivery
 *
 * The folder's appearing is the one step at which files count as fetched: whoever fetches next finishes what a killed
 * fetcher left sealed. The job has the delivery's id, which is why it cannot be taken twice.
 */
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { sourceKey } from '@accession/decisions';
import { dataFolder, partPathFor, removeDeadPartFiles, syncFolder, unlessAbsent, writeWhole } from '@accession/disk';
import type { Facts, Guard } from '@accession/jobs';
import { UPLOAD_KEPT_DAYS } from './uploads.ts';

export interface FetchedContents {
  /** Paths below `files/`, in the order that they are read. */
  readonly files: readonly string[];
  /** `complete: true` does not apply to it. */
  readonly isPartial: boolean;
  readonly again: boolean;
  readonly allow: readonly Guard[];
  readonly replace?: boolean | undefined;
  /** Facts for the job store, by name. */
  readonly remember: Readonly<Record<string, unknown>>;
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
const DAY_MS = 24 * 60 * 60 * 1000;

/** One source's. Only the holder of the lease on its fetching may add or remove any. */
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
    await writeWhole(join(draft, 'sealed.json'), JSON.stringify({ ...contents, id, source: this.#source }));
    await rename(draft, join(this.folder, `${String(number).padStart(8, '0')}-${id}`));
    await syncFolder(this.folder);
    await this.finishSealed(facts);
    return id;
  }

  async finishSealed(facts: Pick<Facts, 'set'>): Promise<void> {
    const last = (await this.#names()).at(-1);
    const sealed = last && (await read(join(this.folder, last), 'sealed.json'));
    if (!sealed) return;
    for (const [name, value] of Object.entries(sealed.remember)) await facts.set(name, value);
    await rename(join(sealed.folder, 'sealed.json'), join(sealed.folder, 'delivery.json'));
    await syncFolder(sealed.folder);
  }

  /** In the order that they were fetched. */
  async list(): Promise<Fetched[]> {
    return this.#read(await this.#names());
  }

  /** Those that have no receipt. They get their receipts in order, so only the last few are looked at. */
  async waiting(): Promise<Fetched[]> {
    const names = await this.#names();
    const lastTaken = names.findLastIndex((name) => existsSync(join(this.folder, name, 'receipt.json')));
    return this.#read(names.slice(lastTaken + 1));
  }

  /** Whether the last has still to be unsealed, which does not show in this folder's list of names. */
  async hasSealed(): Promise<boolean> {
    const last = (await this.#names()).at(-1);
    return last !== undefined && existsSync(join(this.folder, last, 'sealed.json'));
  }

  /** Removes those that were taken `UPLOAD_KEPT_DAYS` ago, but for the last, and the last that was complete. */
  async removeOld(): Promise<void> {
    const all = await this.list();
    const lastComplete = all.findLast(({ isPartial }) => !isPartial);
    for (const { folder } of all.slice(0, -1).filter((one) => one !== lastComplete)) {
      const receipt = await stat(join(folder, 'receipt.json')).catch(unlessAbsent);
      if (!receipt || Date.now() - receipt.mtimeMs < UPLOAD_KEPT_DAYS * DAY_MS) continue;
      // Renamed first, since one that had lost only its receipt would look as if it were waiting.
      const part = partPathFor(this.folder);
      await rename(folder, part);
      await rm(part, { recursive: true, force: true });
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

export async function receiptOfFetched({ folder }: Fetched): Promise<FetchedReceipt | undefined> {
  const text = await readFile(join(folder, 'receipt.json'), 'utf8').catch(unlessAbsent);
  return text === undefined ? undefined : JSON.parse(text);
}

export function writeReceiptOfFetched({ folder }: Fetched, receipt: FetchedReceipt): Promise<void> {
  return writeWhole(join(folder, 'receipt.json'), JSON.stringify(receipt));
}

async function read(folder: string, file: string): Promise<Fetched | undefined> {
  const text = await readFile(join(folder, file), 'utf8').catch(unlessAbsent);
  return text === undefined ? undefined : { ...JSON.parse(text), folder };
}
