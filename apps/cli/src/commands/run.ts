import { basename, normalize } from 'node:path';
import { UsageError } from '@accession/config';
import { sourceKey } from '@accession/decisions';
import { dataFolder } from '@accession/disk';
import {
  type Delivery,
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
import { SourceWaits } from '@accession/sources';
import type { Command } from '../command.ts';
import { NEEDS_OPERATION, type PipelineSettings, readPipelineSettings } from '../pipeline.ts';
import { runPipeline } from '../pipeline-run.ts';

interface RunFlags extends GuardFlags {
  readonly source?: string;
  readonly prio?: true;
  readonly operation?: Operation;
  readonly replace?: true;
  /** `false` is `--no-complete`. */
  readonly complete?: boolean;
  readonly dryRun?: true;
  readonly again?: true;
  readonly together?: true;
}

export const run: Command<RunFlags> = async (call) => {
  const { operands, flags, signal } = call;
  const settings = readPipelineSettings(call.layers);
  const waitReasons = new Set<string>();
  const deliveries = await deliveriesOf(operands, flags, settings, waitReasons);
  if (deliveries.length === 0 && waitReasons.size > 0) throw new SourceWaits([...waitReasons].join('\n'));

  const status = await runPipeline(call, settings, async function* (pipeline, progress) {
    const named = new Set(operands.map(normalize));
    const inFolders = deliveries.filter(({ path }) => !named.has(path));
    const folder = inFolders.length > 1 ? await FolderRecords.open(settings.ACCESSION_DATA) : undefined;
    try {
      for (const delivery of deliveries) {
        const onProgress = ({ step, done, total }: QueueingProgress): void =>
          progress.show(`${step === 'reading' ? step : 'queueing'} ${basename(delivery.path)}`, done / total);
        const placed = { ...delivery, folder: named.has(delivery.path) ? undefined : folder };
        const queueing = queueDelivery(pipeline, settings, placed, { signal, onProgress, insists: true });
        const queued = await unlessWaiting(queueing, waitReasons);
        if (queued) yield queued;
      }
    } finally {
      folder?.close();
    }
  });
  if (waitReasons.size > 0) throw new SourceWaits([...waitReasons].join('\n'));
  return status;
};

/** The deliveries of a source with a wrong profile are left out, and the reason is added to `waitReasons`. */
async function deliveriesOf(
  operands: readonly string[],
  flags: RunFlags,
  settings: PipelineSettings,
  waitReasons: Set<string>,
): Promise<Delivery[]> {
  const data = settings.ACCESSION_DATA;
  const asked = { ...requestFromFlags(flags, settings), source: flags.source };
  const unfinished: string[] = [];
  const found = await findDeliveries(operands, { data, onUnfinished: (path) => unfinished.push(path) });
  if (flags.complete) requireAllFiles(unfinished);
  if (found.length === 0 && operands.length > 0) throw new UsageError(`there is no delivery in ${operands.join(', ')}`);

  const deliveries: Delivery[] = [];
  const togetherWith = flags.together ? found.slice(1) : [];
  for (const path of flags.together ? found.slice(0, 1) : found) {
    const withoutProfile = requestFor(path, dataFolder(data).inbox, asked);
    const handing = { data, settings, paths: [path, ...togetherWith], isPartial: flags.complete === false };
    const request = await unlessWaiting(underProfile(withoutProfile, handing), waitReasons);
    if (!request) continue;
    if (request.complete && !withoutProfile.complete) requireAllFiles(unfinished);
    deliveries.push({ path, togetherWith, request, again: flags.again ?? false });
  }
  requireOneCompletePerSource(
    deliveries.filter(({ request }) => request.complete && (flags.complete || request.profile?.complete)),
  );
  return deliveries;
}

function requireAllFiles([path]: readonly string[]): void {
  if (path) throw new UsageError(`--complete needs every file, but ${path} is an unfinished upload or a broken link`);
}

function requireOneCompletePerSource(complete: readonly Delivery[]): void {
  const bySource = new Map<string, number>();
  for (const { request } of complete)
    bySource.set(sourceKey(request.source), (bySource.get(sourceKey(request.source)) ?? 0) + 1);
  const most = Math.max(0, ...bySource.values());
  if (most < 2) return;
  const cause = complete.some(({ request }) => request.profile?.complete) ? '"complete: true"' : '--complete';
  throw new UsageError(
    `${cause} takes one delivery, since each of these ${most} would delete the others' records: add --together`,
  );
}

async function unlessWaiting<T>(work: Promise<T>, reasons: Set<string>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof SourceWaits)) throw error;
    reasons.add(error.message);
    return undefined;
  }
}

function requestFromFlags(flags: RunFlags, { recordLoad }: PipelineSettings): Omit<JobRequest, 'source'> {
  const { operation = 'UPSERT', replace = false, complete = false, dryRun = false } = flags;
  if (flags.source?.trim() === '') throw new UsageError('--source is empty: expected a name, like "vendor-a"');
  if (recordLoad && operation !== 'CREATE' && operation !== 'UPDATE') {
    throw new UsageError(NEEDS_OPERATION);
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
