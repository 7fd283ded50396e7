/*
 * How the dashboard hands a delivery to an extractor. Each upload is a folder in `inbox/.uploads/`, which appears
 * whole, so nobody need wait for it to stop growing:
 *
 *   <id>/upload.json       what the user asked for
 *   <id>/delivery/<name>   the bytes
 *   <id>/receipt.json      the extractor's answer, once it has taken the upload
 *
 * The job that comes of an upload has the upload's id, which is why it cannot be taken twice.
 */

import { hash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { dataFolder, linkOrCopy, partPathFor, removeDeadPartFiles, syncFolder, writeWhole } from '@accession/disk';
import type { Guard, JobRequest } from '@accession/jobs';
import { RECEIPT_FILE, readJsonIfThere, removeIfOld } from './delivery-folders.ts';

export interface UploadRequest extends Omit<JobRequest, 'target' | 'priority' | 'allow' | 'profile'> {
  readonly force: boolean;
  /** It is only a part of its source, although the profile says that each delivery is complete. */
  readonly partial?: boolean;
  readonly allow?: readonly Guard[];
  /** The delivery's file name, with no folder. */
  readonly name: string;
  readonly again: boolean;
  /** The job on whose page it was asked for. */
  readonly follows?: string;
  /** If the source or its profile has changed since that job, it is previewed and not loaded. */
  readonly unlessChanged?: boolean;
}

export interface Upload extends UploadRequest {
  readonly id: string;
  readonly createdAt: string;
}

/** A repeat names the job that loaded the delivery before. A refused upload has no job. */
export type Receipt = { readonly job: string; readonly repeat: boolean } | { readonly refusal: string };

const ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export class Uploads {
  readonly #root: string;

  constructor(data: string) {
    this.#root = join(dataFolder(data).inbox, '.uploads');
  }

  add(request: UploadRequest, content: AsyncIterable<Uint8Array>): Promise<Upload> {
    return this.#create(randomUUID(), request, (path) => writeWhole(path, content));
  }

  /** Hands in the bytes of a preview or a repeat once more, to be loaded. Asking twice gives the same upload. */
  load(earlier: Upload, predecessor: Pick<Upload, 'follows' | 'unlessChanged'> = {}): Promise<Upload> {
    const { follows, unlessChanged, ...request } = earlier;
    return this.addKept(this.pathOf(earlier), { ...request, ...predecessor, dryRun: false, again: true }, earlier.id);
  }

  /** Hands in a file that is in the inbox already. Asking twice on the same occasion gives the same upload. */
  async addKept(from: string, request: UploadRequest, occasion: string): Promise<Upload> {
    const id = idFor(occasion);
    try {
      return await this.#create(id, request, async (path) => {
        await mkdir(dirname(path));
        await linkOrCopy(from, path);
        await syncFolder(dirname(path));
      });
    } catch (error) {
      const made = await this.get(id);
      if (made) return made;
      throw error;
    }
  }

  /** The id that `load` gives to the load of this upload, and so to its job. */
  loadIdOf(id: string): string {
    return idFor(id);
  }

  async ids(): Promise<string[]> {
    return existsSync(this.#root) ? (await readdir(this.#root)).filter((name) => ID.test(name)) : [];
  }

  get(id: string): Promise<Upload | undefined> {
    return this.#read(id, 'upload.json');
  }

  pathOf({ id, name }: Upload): string {
    return join(this.#root, id, 'delivery', name);
  }

  receiptOf(id: string): Promise<Receipt | undefined> {
    return this.#read(id, RECEIPT_FILE);
  }

  writeReceipt(id: string, receipt: Receipt): Promise<void> {
    return writeWhole(join(this.#root, id, RECEIPT_FILE), JSON.stringify(receipt));
  }

  /** Removes those that were taken `UPLOAD_KEPT_DAYS` ago, and what a killed dashboard left half written. */
  async removeOld(): Promise<void> {
    for (const id of await this.ids()) await removeIfOld(join(this.#root, id));
    await removeDeadPartFiles(this.#root);
  }

  async #create(id: string, request: UploadRequest, write: (path: string) => Promise<void>): Promise<Upload> {
    if (!isFileName(request.name)) throw new Error(`${JSON.stringify(request.name)} cannot be the name of a file`);
    const part = partPathFor(this.#root);
    await mkdir(part, { recursive: true });
    try {
      await write(join(part, 'delivery', request.name));
      const upload = { ...request, id, createdAt: new Date().toISOString() };
      await writeWhole(join(part, 'upload.json'), JSON.stringify(upload));
      await rename(part, join(this.#root, id));
      await syncFolder(this.#root);
      return upload;
    } finally {
      await rm(part, { recursive: true, force: true });
    }
  }

  async #read<T>(id: string, file: string): Promise<T | undefined> {
    return ID.test(id) ? readJsonIfThere(join(this.#root, id, file)) : undefined;
  }
}

/** Whether it names a file, and no folder above or below. */
export function isFileName(name: string): boolean {
  return !/^\.{0,2}$|[/\\\p{Cc}]/u.test(name) && Buffer.byteLength(name) <= 255;
}

function idFor(occasion: string): string {
  return hash('sha256', occasion).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}
