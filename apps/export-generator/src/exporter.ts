import { join, resolve } from 'node:path';
import type { Catalogue } from '@accession/catalogue';
import { dataFolder } from '@accession/disk';
import { type JobStore, Lease } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { messageOf } from '@accession/service';
import { requireCatalogue } from '@accession/stores';
import { readConfiguration } from './configuration/configuration.ts';
import type { Dumper } from './dumps/dumper.ts';
import { wholeCatalogue } from './dumps/whole-catalogue.ts';
import { ExportFolder } from './publishing/export-folder.ts';
import type { Manifest } from './publishing/manifest.ts';
import type { ExportSettings } from './settings.ts';
import { betweenJobs } from './whole-jobs.ts';

export interface ExportAdapters {
  readonly catalogue: Catalogue;
  /** There is none in a stack where nothing else of Accession runs. */
  readonly jobs: JobStore | undefined;
  readonly log: Logger;
}

/** Where dumps are made known, beside the folder. */
export interface Registry {
  isRegistered(manifest: Manifest): Promise<boolean>;
  register(manifest: Manifest): Promise<void>;
  /** Forgets these dumps, and the tasks that ended before that moment. */
  forget(names: readonly string[], moment: string): Promise<void>;
}

/** The sole right to write in the folder. */
export type Turn = Pick<Lease, 'renew' | 'release'>;

const NO_JOB_STORE =
  'the catalogue has jobs, but their store is not here, so a dump may hold part of a job: set MONGO_URI, or the data folder';

const SOLE_WRITER: Turn = { renew: async () => {}, release: async () => {} };

/** The steps of an export, for `exportIfChanged` and for tasks. */
export class Exporter {
  readonly folder: ExportFolder;
  readonly #adapters: ExportAdapters;
  readonly #registry: Registry;
  readonly #settings: ExportSettings;
  readonly #signal: AbortSignal;
  readonly #leaseName: string;

  constructor(adapters: ExportAdapters, registry: Registry, settings: ExportSettings, signal: AbortSignal) {
    this.folder = new ExportFolder(exportFolderOf(settings), settings.EXPORT_FILE_BASE);
    this.#adapters = adapters;
    this.#registry = registry;
    this.#settings = settings;
    this.#signal = signal;
    this.#leaseName = `export:${settings.EXPORT_FILE_BASE}`;
  }

  /** Gives `undefined` while another process exports. */
  async takeTurn(): Promise<Turn | undefined> {
    const { jobs } = this.#adapters;
    return jobs ? Lease.take(jobs.leases, this.#leaseName, this.#settings.LEASE_SECONDS) : SOLE_WRITER;
  }

  async inTurn<T>(work: (turn: Turn) => Promise<T>): Promise<T> {
    const { jobs } = this.#adapters;
    this.#signal.throwIfAborted();
    const turn = jobs
      ? await Lease.waitFor(jobs.leases, this.#leaseName, this.#settings.LEASE_SECONDS, this.#signal)
      : SOLE_WRITER;
    return work(turn).finally(() => turn.release());
  }

  /** Finishes or removes what an interrupted export left. */
  settle(): Promise<void> {
    return this.folder.settle((manifest) => this.#registry.isRegistered(manifest));
  }

  async dumper(): Promise<Dumper> {
    const { catalogue, log } = this.#adapters;
    const configuration = await readConfiguration(this.#settings);
    if (!configuration.csv && !configuration.types) return wholeCatalogue(catalogue, this.#settings, this.#signal);
    const { configured } = await import('./dumps/configured.ts');
    return configured(configuration, { store: catalogue.sparql, log }, this.#settings, this.#signal);
  }

  /** Throws a `UsageError` if the catalogue is missing, older than the ledger, or another's. */
  async requireCatalogue(): Promise<void> {
    const { jobs, catalogue } = this.#adapters;
    if (jobs) await requireCatalogue({ jobs, catalogue }, this.#settings, this.#signal);
  }

  /** Writes whole dumps of whole jobs under hidden names. It throws `JobUnfinished` if it cannot wait for a job. */
  async write(dumper: Dumper): Promise<Manifest> {
    const { jobs, catalogue, log } = this.#adapters;
    await dumper.check();
    if (!jobs) {
      if ((await catalogue.standing()).marks.size > 0) log.warn(NO_JOB_STORE);
      return (await this.#draft(dumper, async () => true)) as Manifest;
    }
    return betweenJobs({ jobs, catalogue, log }, this.#settings, this.#signal, async (isStill) => {
      await this.requireCatalogue();
      return this.#draft(dumper, isStill);
    });
  }

  async publish(turn: Turn, manifest: Manifest): Promise<void> {
    try {
      await turn.renew();
      await this.folder.publish(manifest, () => this.#registry.register(manifest));
    } catch (error) {
      // Where this fails too, the next export settles it.
      await turn
        .renew()
        .then(() => this.settle())
        .catch(() => {});
      throw error;
    }
    await this.#removeOld(manifest).catch((error: unknown) => {
      this.#adapters.log.warn(`old exports were not removed: ${messageOf(error)}`);
    });
  }

  pathsOf({ dumps }: Manifest): string[] {
    return dumps.map(({ name }) => join(this.folder.path, name));
  }

  async #draft(dumper: Dumper, isStill: () => Promise<boolean>): Promise<Manifest | undefined> {
    const revision = await dumper.revision();
    const draft = await this.folder.draft();
    try {
      await dumper.write(draft);
      if (!(await isStill())) return await draft.discard().then(() => undefined);
      const dumps = await Promise.all(draft.writers.map((writer) => writer.finish()));
      if (!this.#settings.EXPORT_ALLOW_EMPTY) await this.#refuseEmptied(dumps, dumper);
      return { created: draft.created, revision, dumps };
    } catch (error) {
      await draft.discard();
      throw error;
    }
  }

  async #refuseEmptied(dumps: Manifest['dumps'], dumper: Dumper): Promise<void> {
    for (const dump of dumps) {
      const doubt = dump.entities === 0 && (await this.folder.hadMoreThan(dump)) && (await dumper.doubtAboutEmpty());
      if (!doubt) continue;
      throw new Error(
        `the .${dump.extension} dump is empty and the one before was not: ${doubt}. Set EXPORT_ALLOW_EMPTY to publish it`,
      );
    }
  }

  async #removeOld(latest: Manifest): Promise<void> {
    if (this.#settings.EXPORT_KEEP === undefined) return;
    const { names, keptSince } = await this.folder.surplus(latest, this.#settings.EXPORT_KEEP);
    if (names.length === 0) return;
    await this.#registry.forget(names, keptSince);
    await this.folder.remove(names);
  }
}

export function exportFolderOf(settings: Pick<ExportSettings, 'FILE_OUTPUT_DIR' | 'ACCESSION_DATA'>): string {
  return resolve(settings.FILE_OUTPUT_DIR ?? dataFolder(settings.ACCESSION_DATA).exports);
}
