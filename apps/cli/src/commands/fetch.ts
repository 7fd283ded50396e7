import { rm } from 'node:fs/promises';
import { readSettings } from '@accession/config';
import { dataFolder, partPathFor, removeDeadPartFiles } from '@accession/disk';
import { type GuardFlags, guardOptionsOf, type QueueingProgress, takeFetched } from '@accession/extractor';
import { chooseSources, type FetchResult, fetchSettings, fetchSource } from '@accession/fetcher';
import { isFinished, type JobStore } from '@accession/jobs';
import { EXIT } from '@accession/service';
import { SourceWaits } from '@accession/sources';
import { type Fetched, FetchedDeliveries, receiptOfFetched } from '@accession/uploads';
import type { Command } from '../command.ts';
import { print } from '../output/print.ts';
import { checkOperationFlag, readPipelineSettings } from '../pipeline.ts';
import { runPipeline } from '../pipeline-run.ts';

interface FetchFlags extends GuardFlags {
  readonly operation?: 'CREATE' | 'UPDATE';
  readonly dryRun?: true;
  readonly again?: true;
}

export const fetch: Command<FetchFlags> = async (call) => {
  const { operands, flags, layers, signal } = call;
  const { operation, dryRun, again } = flags;
  const settings = { ...readPipelineSettings(layers), ...readSettings(fetchSettings, layers) };
  checkOperationFlag(settings, operation);
  const { allow } = guardOptionsOf(flags);
  const data = settings.ACCESSION_DATA;
  const { sources, faults } = await chooseSources(data, operands);
  const { scratch } = dataFolder(data);
  const trialData = partPathFor(scratch);
  let [hasFailed, hasWrongProfile] = [false, faults.length > 0];

  const status = await runPipeline(call, settings, async function* (pipeline, progress) {
    const { jobs, log, target } = pipeline;
    for (const fault of faults) log.error(fault);
    await removeDeadPartFiles(scratch);
    for (const { source, profile } of sources) {
      const deliveries = new FetchedDeliveries(dryRun ? trialData : data, source);
      const result = await fetchSource(pipeline, settings, {
        ...{ source, profile, signal, again, allow },
        trial: dryRun && deliveries,
        onProgress: (doing, share) => progress.show(`${source}: ${doing}`, share),
      });
      const toLoad = await stillToLoad(jobs, deliveries, result);
      progress.clear();
      hasFailed ||= result.failure !== undefined;
      if (result.failure !== undefined) log.error(`the fetch of ${source} failed: ${result.failure}`);
      else if (result.waiting.length > 0) log.warn(describeWaiting(source, result));
      else if (toLoad.length === 0 && !flags.json) await print([`${source}: nothing is new`]);

      const request = { target: target.name, operation, dryRun };
      const onProgress = ({ step, done, total }: QueueingProgress): void =>
        progress.show(`${source}: ${step === 'reading' ? step : 'queueing'}`, done / total);
      try {
        for (const fetched of toLoad) {
          yield await takeFetched(pipeline, settings, fetched, { request, signal, onProgress, insists: true });
        }
      } catch (error) {
        if (!(error instanceof SourceWaits)) throw error;
        log.error(`what was fetched for ${source} waits: ${error.message}`);
        hasWrongProfile = true;
      }
    }
  }).finally(() => rm(trialData, { recursive: true, force: true }));
  if (hasWrongProfile) return EXIT.wrongCall;
  return hasFailed ? EXIT.failed : status;
};

/** The deliveries that this fetch brought, and those that an earlier fetch left unloaded when it was killed. */
async function stillToLoad(jobs: JobStore, deliveries: FetchedDeliveries, result: FetchResult): Promise<Fetched[]> {
  const delivered = new Set(result.delivered);
  const found: Fetched[] = [];
  for (const fetched of await deliveries.list()) {
    const receipt = await receiptOfFetched(fetched);
    const job = receipt && (await jobs.get(receipt.job));
    if (delivered.has(fetched.id) || !receipt || (job && !isFinished(job))) found.push(fetched);
  }
  return found;
}

function describeWaiting(source: string, { waiting: [first, ...others] }: FetchResult): string {
  const more = others.length > 0 ? ` with ${others.length} more` : '';
  return `${source}: ${first} is still changing on its server, and waits${more} for the next fetch`;
}
