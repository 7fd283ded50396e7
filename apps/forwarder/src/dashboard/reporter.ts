import { type DestinationReport, destinationReports, sendingLease } from '@accession/outgoing';
import type { Destination } from '../destination-file.ts';
import { readProgress } from '../progress.ts';
import { countUnsent } from '../send.ts';
import type { Adapters } from '../sending/sending.ts';
import type { SendSettings } from '../settings.ts';

export interface WrongFile {
  readonly name: string;
  readonly fault: string;
}

interface Count {
  readonly behind: number;
  /** All that the count depends on, so that it is made again only after a change. */
  readonly basis: string;
  readonly keptUntil: number;
}

/** A count is kept for this many times as long as it took, so that counting takes at most a tenth of the time. */
const KEEP_FACTOR = 9;

/** Writes the report that the dashboard shows on its page of destinations. */
export class Reporter {
  readonly #adapters: Adapters;
  readonly #settings: SendSettings;
  readonly #signal: AbortSignal;
  /** By the destination's key. */
  readonly #counts = new Map<string, Count>();
  #lastReport = '';

  constructor(adapters: Adapters, settings: SendSettings, signal: AbortSignal) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#signal = signal;
  }

  async report(files: readonly (Destination | WrongFile)[]): Promise<void> {
    const reports: DestinationReport[] = [];
    for (const file of files) reports.push('key' in file ? await this.#reportOn(file) : file);
    if (JSON.stringify(reports) === this.#lastReport) return;
    await destinationReports(this.#adapters.jobs).set(reports);
    this.#lastReport = JSON.stringify(reports);
  }

  forgetCount(key: string): void {
    this.#counts.delete(key);
  }

  async #reportOn(destination: Destination): Promise<DestinationReport> {
    const { jobs } = this.#adapters;
    const { name, key, digest, isPaused, adapter } = destination;
    const { isStarted, position } = await readProgress(jobs, destination);
    const unfinished = (await jobs.list({ unfinished: true })).map(({ id }) => id);
    const isSending = await jobs.leases.isHeld(sendingLease(key));
    const basis = [digest, position, await jobs.feed.head(), unfinished, isSending].join();
    let count = this.#counts.get(key);
    if (!count || ((isSending || count.basis !== basis) && performance.now() > count.keptUntil)) {
      const began = performance.now();
      const behind = await countUnsent(this.#adapters, this.#settings, destination, this.#signal);
      count = { behind, basis, keptUntil: performance.now() + (performance.now() - began) * KEEP_FACTOR };
      this.#counts.set(key, count);
    }
    return { name, key, digest, address: adapter.address, isPaused, isStarted, behind: count.behind };
  }
}
