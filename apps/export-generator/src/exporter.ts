import { join, resolve } from 'node:path';
import type { Catalogue } from '@accession/catalogue';
import { counted } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { type JobStore, Lease, noteExported, noteExportFailed } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { covers, EVERYTHING, type Publishing, readPublishing, type Scope } from '@accession/publishing';
import { messageOf } from '@accession/service';
import { requireCatalogue } from '@accession/stores';
import { readConfiguration } from './configuration/configuration.ts';
import { holdsCatalogue } from './dumps/configured-view.ts';
import type { Dumper } from './dumps/dumper.ts';
import { wholeCatalogue } from './dumps/whole-catalogue.ts';
import { ExportFolder, type Withdrawn } from './publishing/export-folder.ts';
import { askedScopeOf, isMadeUnder, type Manifest, termsOf } from './publishing/manifest.ts';
import type { OwnExport } from './publishing/own-exports.ts';
import type { ExportSettings } from './settings.ts';
import { unlessPublishingChanges } from './watch-publishing.ts';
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
  /** The names of the dumps that Accession has registered, also those that `migrate` took over. */
  registered(): Promise<string[]>;
  /** Forgets these dumps, and the tasks that ended before that moment. */
  forget(names: readonly string[], moment: string): Promise<void>;
  /** Forgets these dumps and their tasks. Gives `false` if that is left to the service. */
  withdraw(withdrawn: Withdrawn): Promise<boolean>;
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
  readonly #warned = new Set<string>();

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

  /**
   * Finishes or removes what an interrupted export left, and removes what today's scope does not cover. Gives what is
   * to be published. If `publish.yaml` is wrong, it throws a `UsageError` before it touches anything.
   */
  async prepareFolder(): Promise<Publishing> {
    const publishing = await readPublishing(this.#settings);
    await this.#settleFolder();
    await this.#withdrawUncovered(publishing.scope);
    return publishing;
  }

  /**
   * The exports that were made for a wider scope than this one. What counts is the scope that an export was asked for: a
   * configured export that may hold more than that is private already, and would be the same if it were made again.
   */
  async uncoveredBy(scope: Scope): Promise<OwnExport[]> {
    if (covers(scope, EVERYTHING)) return [];
    const wider = (await this.folder.ownExports()).filter(({ manifest }) => !covers(scope, askedScopeOf(manifest)));
    const ofCatalogue = wider.filter(({ manifest }) => manifest?.revision);
    // Dumps of a store with no catalogue have no sources to leave out.
    return ofCatalogue.length === wider.length || (await holdsCatalogue(this.#adapters.catalogue))
      ? wider
      : ofCatalogue;
  }

  async dumper({ scope }: Publishing, signal: AbortSignal = this.#signal): Promise<Dumper> {
    const configuration = await readConfiguration(this.#settings);
    for (const warning of configuration.warnings ?? []) {
      if (!this.#warned.has(warning)) this.#adapters.log.warn(warning);
      this.#warned.add(warning);
    }
    if (!configuration.csv && !configuration.types) {
      return wholeCatalogue(this.#adapters.catalogue, scope, this.#settings, signal);
    }
    const { configured } = await import('./dumps/configured.ts');
    return configured(configuration, this.#adapters, scope, this.#settings, signal);
  }

  /** Throws a `UsageError` if the catalogue is missing, older than the ledger, or another's. */
  async requireCatalogue(): Promise<void> {
    const { jobs, catalogue } = this.#adapters;
    if (jobs) await requireCatalogue({ jobs, catalogue }, this.#settings, this.#signal);
  }

  /**
   * Writes whole dumps of whole jobs under hidden names, and begins again if `publish.yaml` changes meanwhile. It throws
   * `JobUnfinished` if it cannot wait for a job.
   */
  async write(first: Publishing): Promise<Manifest> {
    for (let publishing = first; ; publishing = await this.prepareFolder()) {
      const manifest = await unlessPublishingChanges(publishing, this.#settings, this.#signal, (signal) =>
        this.#writeUnder(publishing, signal),
      );
      const now = await readPublishing(this.#settings).catch(async (error: unknown) => {
        await this.#settleFolder();
        throw error;
      });
      if (manifest && isMadeUnder(now, manifest)) return manifest;
    }
  }

  async publish(turn: Turn, manifest: Manifest): Promise<void> {
    try {
      await turn.renew();
      await this.folder.publish(manifest, () => this.#registry.register(manifest));
    } catch (error) {
      // If settling fails too, the next export does it.
      await turn
        .renew()
        .then(() => this.#settleFolder())
        .catch(() => {});
      throw error;
    }
    await this.#removeOld(manifest).catch((error: unknown) => {
      this.#adapters.log.warn(`old exports were not removed: ${messageOf(error)}`);
    });
  }

  /** Tells the dashboard that the dumps are up to date. */
  noteSuccess(): Promise<void> {
    return this.#note((jobs) => noteExported(jobs, this.#settings.EXPORT_FILE_BASE));
  }

  /** Tells the dashboard why the dumps stay as they were, unless we were told to stop. */
  async noteFailure(error: unknown): Promise<void> {
    if (this.#signal.aborted) return;
    await this.#note((jobs) => noteExportFailed(jobs, this.#settings.EXPORT_FILE_BASE, messageOf(error)));
  }

  pathsOf({ dumps }: Manifest): string[] {
    return dumps.map(({ name }) => join(this.folder.path, name));
  }

  async #note(write: (jobs: JobStore) => Promise<void>): Promise<void> {
    const { jobs, log } = this.#adapters;
    if (jobs) await write(jobs).catch((error) => log.warn(`the export's result was not noted: ${messageOf(error)}`));
  }

  async #withdrawUncovered(scope: Scope): Promise<void> {
    const { log } = this.#adapters;
    const uncovered = await this.uncoveredBy(scope);
    await this.folder.withdraw(uncovered, (withdrawn) => this.#registry.withdraw(withdrawn));
    if (uncovered.length === 0) return;
    log.info(`removed ${counted(uncovered.length, 'export')} that may hold more than is now published`);
    const others = await this.folder.othersDumps();
    if (others.length === 0) return;
    log.warn(`left ${counted(others.length, 'dump')} that another program may have written, such as ${others[0]}`);
  }

  async #writeUnder(publishing: Publishing, signal: AbortSignal): Promise<Manifest> {
    const { jobs, catalogue, log } = this.#adapters;
    const dumper = await this.dumper(publishing, signal);
    await dumper.check();
    if (!jobs) {
      if ((await catalogue.readMarks()).marks.size > 0) log.warn(NO_JOB_STORE);
      return (await this.#draft(dumper, publishing, async () => true)) as Manifest;
    }
    return betweenJobs({ jobs, catalogue, log }, this.#settings, signal, async (isStill) => {
      await this.requireCatalogue();
      return this.#draft(dumper, publishing, isStill);
    });
  }

  async #draft(dumper: Dumper, publishing: Publishing, isStill: () => Promise<boolean>): Promise<Manifest | undefined> {
    const revision = await dumper.revision();
    const draft = await this.folder.draft();
    try {
      const scope = await dumper.write(draft);
      if (!(await isStill())) return await draft.discard().then(() => undefined);
      const dumps = await Promise.all(draft.writers.map((writer) => writer.finish()));
      if (!this.#settings.EXPORT_ALLOW_EMPTY) await this.#refuseEmptied(dumps, dumper);
      return { created: draft.created, revision, ...termsOf(publishing, scope), dumps };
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

  #settleFolder(): Promise<void> {
    return this.folder.settle((manifest) => this.#registry.isRegistered(manifest));
  }

  async #removeOld(latest: Manifest): Promise<void> {
    if (this.#settings.EXPORT_KEEP === undefined) return;
    const registered = await this.#registry.registered();
    const { names, keptSince } = await this.folder.surplus(latest, this.#settings.EXPORT_KEEP, registered);
    if (names.length === 0) return;
    await this.#registry.forget(
      names.filter((name) => !name.endsWith('.json')),
      keptSince,
    );
    await this.folder.remove(names);
  }
}

export function exportFolderOf(settings: Pick<ExportSettings, 'FILE_OUTPUT_DIR' | 'ACCESSION_DATA'>): string {
  return resolve(settings.FILE_OUTPUT_DIR ?? dataFolder(settings.ACCESSION_DATA).exports);
}
