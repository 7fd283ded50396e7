import { mkdir, open, readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { unlessAbsent } from '@accession/disk';
import { type Facts, type Guard, type JobRequest, type Lease, liftedGuards } from '@accession/jobs';
import { type FetchedDeliveries, pathsOfFetched } from '@accession/uploads';
import type { NewFacts } from './fetch-history.ts';

interface StagingOptions {
  readonly deliveries: FetchedDeliveries;
  readonly facts: Pick<Facts, 'set'>;
  readonly lease: Lease;
  readonly again: boolean;
  readonly allow: readonly Guard[];
}

const DRAFT = '.draft-';

/** Where one fetch keeps its downloads, and puts its next delivery together. */
export class Staging {
  /** The ids of the deliveries that this fetch has made. */
  readonly delivered: string[] = [];
  /** What lies here outlasts a failed fetch, to be resumed. */
  readonly downloads: string;
  /** The files of the next delivery go here. */
  readonly draft: string;
  readonly #options: StagingOptions;

  constructor(options: StagingOptions) {
    const { deliveries, lease } = options;
    this.#options = options;
    this.downloads = join(deliveries.folder, '.downloads');
    // The lease's number is in the name, so that a fetcher that wakes from a freeze cannot write into its successor's
    // draft.
    this.draft = join(deliveries.folder, `${DRAFT}${lease.number}`, 'files');
  }

  /** Finishes or removes what a killed fetcher left. */
  async prepare(): Promise<void> {
    const { deliveries, facts } = this.#options;
    await deliveries.finishPending(facts);
    await deliveries.removeOld();
    await this.dropDrafts();
    for (const folder of [this.downloads, this.draft]) await mkdir(folder, { recursive: true });
  }

  /** Makes a delivery of these files in the draft, and stores the facts in the same step. */
  async deliver(
    files: readonly string[],
    isPartial: boolean,
    newFacts: NewFacts,
    { allow: lifted = [], replace }: Partial<Pick<JobRequest, 'allow' | 'replace'>> = {},
  ): Promise<void> {
    const { deliveries, facts, lease, again } = this.#options;
    const allow = liftedGuards({ allow: [...this.#options.allow, ...lifted] });
    for (const file of files) {
      const handle = await open(join(this.draft, file), 'r+');
      await handle.sync().finally(() => handle.close());
    }
    await lease.renew();
    const contents = { files, isPartial, again, allow, replace, newFacts };
    this.delivered.push(await deliveries.add(join(this.draft, '..'), contents, facts));
    await mkdir(this.draft, { recursive: true });
  }

  /** For facts that go with no delivery, such as the new date of an unchanged file. */
  async saveFacts(newFacts: NewFacts): Promise<void> {
    await this.#options.lease.keepFresh();
    for (const [name, value] of Object.entries(newFacts)) await this.#options.facts.set(name, value);
  }

  /** The files of the last complete delivery, by name. */
  async lastComplete(): Promise<Map<string, string>> {
    const last = (await this.#options.deliveries.list()).findLast(({ isPartial }) => !isPartial);
    return new Map((last ? pathsOfFetched(last) : []).map((path) => [basename(path), path]));
  }

  dropDownloadsBut(kept: ReadonlySet<string>): Promise<void> {
    return removeIn(this.downloads, (name) => !kept.has(name));
  }

  dropDrafts(): Promise<void> {
    const { deliveries, lease } = this.#options;
    return removeIn(
      deliveries.folder,
      (name) => name.startsWith(DRAFT) && Number(name.slice(DRAFT.length)) <= lease.number,
    );
  }
}

async function removeIn(folder: string, isDone: (name: string) => boolean): Promise<void> {
  const names = (await readdir(folder).catch(unlessAbsent)) ?? [];
  for (const name of names.filter(isDone)) await rm(join(folder, name), { recursive: true, force: true });
}
