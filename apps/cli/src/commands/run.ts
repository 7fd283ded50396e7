import { basename } from 'node:path';
import { UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { findDeliveries, type QueueingProgress, queueDelivery, requestFor } from '@accession/extractor';
import { CATALOGUE, type JobRequest, type Operation } from '@accession/jobs';
import { RECORD_LOAD_API } from '@accession/melinda';
import type { Command } from '../command.ts';
import { type PipelineSettings, readPipelineSettings } from '../pipeline.ts';
import { runPipeline } from '../pipeline-run.ts';

interface RunFlags {
  readonly source?: string;
  readonly prio?: true;
  readonly operation?: Operation;
  readonly replace?: true;
  readonly complete?: true;
  readonly dryRun?: true;
  readonly again?: true;
  readonly force?: true;
}

export const run: Command<RunFlags> = async (call) => {
  const { operands, flags, signal } = call;
  const settings = readPipelineSettings(call.layers);
  const asked = requestOf(flags, settings);
  const paths = await findDeliveries(operands, { data: settings.ACCESSION_DATA });
  if (paths.length === 0 && operands.length > 0) throw new UsageError(`there is no delivery in ${operands.join(', ')}`);
  if (flags.complete && paths.length > 1) {
    throw new UsageError(
      `--complete takes one delivery, since each of these ${paths.length} would delete the others' records: pack them into one archive`,
    );
  }

  return runPipeline(call, settings, async function* (pipeline, progress) {
    for (const path of paths) {
      const request = requestFor(path, dataFolder(settings.ACCESSION_DATA).inbox, { ...asked, source: flags.source });
      const onProgress = ({ step, done, total }: QueueingProgress): void =>
        progress.show(`${step === 'reading' ? step : 'queueing'} ${basename(path)}`, done / total);
      yield await queueDelivery(
        pipeline,
        settings,
        { path, request, again: flags.again ?? false },
        { signal, onProgress, insists: true },
      );
    }
  });
};

function requestOf(flags: RunFlags, { recordLoad }: PipelineSettings): Omit<JobRequest, 'source'> {
  const { operation = 'UPSERT', replace = false, complete = false, force = false, dryRun = false } = flags;
  if (flags.source?.trim() === '') throw new UsageError('--source is empty: expected a name, like "vendor-a"');
  if (recordLoad && operation !== 'CREATE' && operation !== 'UPDATE') {
    throw new UsageError('record-load-api cannot tell new records from old: give --operation CREATE or UPDATE');
  }
  if (complete && operation !== 'UPSERT') throw new UsageError(`--complete cannot go with --operation ${operation}`);
  const target = recordLoad ? RECORD_LOAD_API : CATALOGUE;
  return { target, priority: flags.prio ? 'prio' : 'bulk', operation, replace, complete, force, dryRun };
}
