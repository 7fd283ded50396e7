import type { JobStore, Lease, Receipt, ReceiptWrites } from '@accession/jobs';
import type { SendResult } from '@accession/outgoing';
import type { Destination } from '../destination-file.ts';
import { type Progress, saveProgress } from '../progress.ts';
import { emptyResult, MOST_TROUBLES } from '../result.ts';

const SAVE_EVERY_MS = 1000;

/**
 * What one send has done so far: its counts, its receipts and its position in the feed. Each write to the job store
 * makes sure of the lease first. A dry run has no lease, so it only counts.
 */
export class SendState {
  readonly result: { -readonly [Key in keyof SendResult]: SendResult[Key] };
  readonly #jobs: JobStore;
  readonly #key: string;
  readonly #lease: Lease | undefined;
  #progress: Progress;
  #savedAt = 0;
  #highestPosition = Number.POSITIVE_INFINITY;

  constructor(jobs: JobStore, destination: Destination, lease: Lease | undefined, progress: Progress) {
    this.result = emptyResult(destination);
    this.#jobs = jobs;
    this.#key = destination.key;
    this.#lease = lease;
    this.#progress = progress;
  }

  get progress(): Progress {
    return this.#progress;
  }

  /** No higher position will be saved, so the next send reads the later changes again. */
  limitPosition(position: number): void {
    this.#highestPosition = Math.min(this.#highestPosition, position);
  }

  /** Adds the receipt to the result, and gives it back. */
  count(receipt: Receipt): Receipt {
    const { id, status, action, position, reason = '' } = receipt;
    const { result } = this;
    result[status] += 1;
    if (status === 'stored') result[`${action}d`] += 1;
    else if (result.troubles.length < MOST_TROUBLES) result.troubles = [...result.troubles, { id, status, reason }];
    if (status === 'unknown') this.limitPosition(position - 1);
    return receipt;
  }

  async writeReceipts(writes: ReceiptWrites, key = this.#key): Promise<void> {
    if (!this.#lease) return;
    await this.#lease.keepFresh();
    await this.#jobs.receipts.write(key, writes);
  }

  /** `sourcesOfBatch` are saved so that their records can be deleted once the file no longer lists them. */
  async saveBatchBegun(sourcesOfBatch: readonly string[]): Promise<void> {
    const sources = [...new Set([...this.#progress.sources, ...sourcesOfBatch])];
    if (this.#progress.needsFinish && sources.length === this.#progress.sources.length) return;
    await this.saveProgress({ needsFinish: true, sources });
  }

  async savePositionIfDue(position: number): Promise<void> {
    if (Math.abs(Date.now() - this.#savedAt) <= SAVE_EVERY_MS) return;
    await this.saveProgress({ position: Math.min(position, this.#highestPosition) });
  }

  saveEnd(): Promise<void> {
    return this.saveProgress({ needsFinish: false, position: this.#highestPosition });
  }

  async saveProgress(changed: Partial<Progress>): Promise<void> {
    if (!this.#lease) return;
    await this.#lease.keepFresh();
    this.#progress = { ...this.#progress, ...changed };
    await saveProgress(this.#jobs, this.#key, this.#progress);
    this.#savedAt = Date.now();
  }
}
