import { type Catalogue, openCatalogue } from '@accession/catalogue';
import { type Layer, readSettings, type Settings, UsageError } from '@accession/config';
import { catalogueTarget } from '@accession/importer';
import type { JobStore, Target } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { recordLoadSettings, recordLoadTarget } from '@accession/melinda';
import { type Notices, openNotices } from '@accession/notices';
import { notePublishing } from '@accession/oai/editions';
import { openQueue, type Queue } from '@accession/queue';
import type { Keep, Opening } from '@accession/service';
import { type Buckets, openBuckets } from '@accession/stasher';
import { claimDataFolder, openJobStore, requireBuckets, requireCatalogue } from '@accession/stores';
import { pipelineSettings } from './settings.ts';

export type PipelineSettings = Settings<typeof pipelineSettings> & {
  /** Set where records go to record-load-api, and not to the catalogue. */
  readonly recordLoad?: Settings<typeof recordLoadSettings & typeof pipelineSettings>;
};

/** Everything that the services work on. */
export interface Pipeline extends Buckets {
  readonly jobs: JobStore;
  readonly queue: Queue;
  readonly target: Target;
  /** There is none where the target is record-load-api. */
  readonly catalogue?: Catalogue;
  readonly log: Logger;
  readonly notices: Notices;
}

export type Stores = Omit<Pipeline, 'notices'>;

export const NEEDS_OPERATION = 'record-load-api cannot tell new records from old: give --operation CREATE or UPDATE';

export function readPipelineSettings(layers: readonly Layer[]): PipelineSettings {
  if (!layers.some((layer) => layer.RECORD_LOAD_URL)) return readSettings(pipelineSettings, layers);
  const settings = readSettings({ ...pipelineSettings, ...recordLoadSettings }, layers);
  return { ...settings, recordLoad: settings };
}

/** Opens every store before any is written to, so that a wrong setting or a newer format costs nothing. */
export async function openStores(settings: PipelineSettings, opening: Opening, keep: Keep): Promise<Stores> {
  const { log } = opening;
  const jobs = await keep(openJobStore(settings, opening));
  const queue = await keep(openQueue(settings, opening));
  const { archive, query } = await keep(openBuckets(settings, opening));
  const stores = { jobs, queue, archive, query, log };
  if (settings.recordLoad) return { ...stores, target: recordLoadTarget(settings.recordLoad, log) };
  const catalogue = await keep(openCatalogue(settings, opening));
  return { ...stores, catalogue, target: catalogueTarget({ jobs, catalogue }, settings) };
}

/** Like `openStores`, and also refuses stores that do not belong together. */
export async function openPipeline(settings: PipelineSettings, opening: Opening, keep: Keep): Promise<Pipeline> {
  const pipeline = await openStores(settings, opening, keep);
  const { jobs, catalogue } = pipeline;
  await claimDataFolder(jobs, settings.ACCESSION_DATA);
  if (catalogue) await requireCatalogue({ jobs, catalogue }, settings, opening.signal);
  await requireBuckets(jobs, settings);
  if (catalogue) await notePublishing(jobs, settings, opening.signal, { byCommand: true });
  return { ...pipeline, notices: await keep(openNotices(pipeline, settings)) };
}

/** For `fetch` and `serve`, whose `--operation` is needed with record-load-api and means nothing without it. */
export function checkOperationFlag({ recordLoad }: PipelineSettings, operation: 'CREATE' | 'UPDATE' | undefined): void {
  if (recordLoad && !operation) throw new UsageError(NEEDS_OPERATION);
  if (operation && !recordLoad) throw new UsageError('--operation is for record-load-api: set RECORD_LOAD_URL');
}
