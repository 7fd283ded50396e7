import { readFile, truncate, writeFile } from 'node:fs/promises';
import type { Lease } from '@accession/jobs';
import { leaseFile } from './folder-leases.ts';

/** One disk sector, which is written whole or not at all. */
const BOOKMARK_BYTES = 512;

/** How far the work on a delivery has come. It is kept in the lease, so whoever takes that over finds it. */
export class Bookmark {
  readonly #lease: Lease;
  readonly #file: string;

  constructor(lease: Lease) {
    this.#lease = lease;
    this.#file = leaseFile(lease.name, lease.holder);
  }

  async read<T>(): Promise<T | undefined> {
    const text = await readFile(this.#file, 'utf8');
    return text.startsWith('{') ? JSON.parse(text) : undefined;
  }

  /** Throws `LeaseLost` if the delivery is another's by now. */
  async write(place: object): Promise<void> {
    await this.#lease.renew();
    await writeFile(this.#file, JSON.stringify(place).padEnd(BOOKMARK_BYTES), { flag: 'r+', flush: true });
  }

  clear(): Promise<void> {
    return truncate(this.#file);
  }
}
