import { basename, normalize } from 'node:path';
import { UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import {
  FolderRecords,
  findDeliveries,
  type GuardFlags,
  guardOptionsOf,
  type QueueingProgress,
  queueDelivery,
  requestFor,
  underProfile,
} from '@accession/extractor';
import { CATALOGUE, type JobRequest, type Operation } from '@accession/jobs';
import { RECORD_LOAD_API } from '@accession/melinda';
import type { Command } from '../command.ts';
import { type PipelineSettings, readPipelineSettings } from '../pipeline.ts';
import { runPipeline } from '../pipeline-run.ts';

interface RunFlags extends GuardFlags {
  readonly source?: string;
  readonly prio?: true;
  readonly operation?: Operation;
  readonly replace?: true;
  readonly complete?: true;
  readonly dryRun?: true;
  readonly again?: true;
  readonly together?: true;
}

export const run: Command<RunFlags> = async (call) => {
  const { operands, flags, signal } = call;
  const settings = readPipelineSettings(call.layers);
  const asked = requestOf(flags, settings);
  const onUnfinished = (path: string): void => {
    if (flags.complete)
      throw new UsageError(`--complete needs every file, but ${path} is an unfinished upload or a broken link`);
  };
  const paths = await findDeliveries(operands, { data: settings.ACCESSION_DATA, onUnfinished });
  if (paths.length === 0 && operands.length > 0) throw new UsageError(`there is no delivery in ${operands.join(', ')}`);
  if (flags.complete && paths.length > 1 && !flags.together) {
    throw new UsageError(
      `--complete takes one delivery, since each of these ${paths.length} would delete the others' records: add --together`,
    );
  }

  const named = new Set(operands.map(normalize));
  const deliveries = flags.together ? paths.slice(0, 1) : paths;
  const togetherWith = flags.together ? paths.slice(1) : [];

  return runPipeline(call, settings, async function* (pipeline, progress) {
    const inFolders = deliveries.filter((path) => !named.has(path));
    const folder = inFolders.length > 1 ? await FolderRecords.open(settings.ACCESSION_DATA) : undefined;
    try {
      for (const path of deliveries) {
        const data = settings.ACCESSION_DATA;
        const plain = requestFor(path, dataFolder(data).inbox, { ...asked, source: flags.source });
        const request = await underProfile(plain, { data, paths: [path, ...togetherWith] });
        const onProgress = ({ step, done, total }: QueueingProgress): void =>
          progress.show(`${step === 'reading' ? step : 'queueing'} ${basename(path)}`, done / total);
        const delivery = {
          path,
          togetherWith,
          request,
          again: flags.again ?? false,
          folder: named.has(path) ? undefined : folder,
        };
        yield await queueDelivery(pipeline, settings, delivery, { signal, onProgress, insists: true });
      }
    } finally {
      folder?.close();
    }
  });
};

function requestOf(flags: RunFlags, { recordLoad }: PipelineSettings): Omit<JobRequest, 'source'> {
  const { operation = 'UPSERT', replace = false, complete = false, dryRun = false } = flags;
  if (flags.source?.trim() === '') throw new UsageError('--source is empty: expected a name, like "vendor-a"');
  if (recordLoad && operation !== 'CREATE' && operation !== 'UPDATE') {
    throw new UsageError('record-load-api cannot tell new records from old: give --operation CREATE or UPDATE');
  }
  if (complete && operation !== 'UPSERT') throw new UsageError(`--complete cannot go with --operation ${operation}`);
  const target = recordLoad ? RECORD_LOAD_API : CATALOGUE;
  return {
    target,
    priority: flags.prio ? 'prio' : 'bulk',
    operation,
    replace,
    complete,
    dryRun,
    ...guardOptionsOf(flags),
  };
}
