import { importJobs } from '@accession/importer';
import {
  abort as abortJob,
  hasDeadReader,
  isFinished,
  isQueueing,
  type Job,
  loadingLease,
  queueOf,
  shortId,
} from '@accession/jobs';
import { EXIT, withAdapters } from '@accession/service';
import type { Call, Command } from '../command.ts';
import { openingFor } from '../command.ts';
import { findJob, withJobStore } from '../open-job-store.ts';
import { print, printJson } from '../output/print.ts';
import { openPipeline, readPipelineSettings } from '../pipeline.ts';

export const abort: Command = (call) =>
  withJobStore(call, async (jobs, settings) => {
    const found = await findJob(jobs, call.operands[0]);
    const job = isFinished(found) ? found : await jobs.update(found.id, abortJob);
    if (job.state !== 'ABORT')
      throw new Error(`job ${shortId(job.id)} cannot be aborted: it has ended in ${job.state}`);
    // Jobs in MongoDB have importers of their own, whose queue and target this command may not have been told of.
    if (settings.MONGO_URI === undefined) await endIfAbandoned(call, job);

    const finished = isFinished((await jobs.get(job.id)) ?? job);
    const rest = finished ? 'the rest is not loaded' : 'an importer, or the next run of its source, skips the rest';
    if (call.flags.json) await printJson({ id: job.id, state: job.state, finished });
    else await print([`job ${shortId(job.id)} is aborted: what it has loaded stays, and ${rest}`]);
    return EXIT.ok;
  });

/**
 * If the process that had the job has died, this command ends the job itself. Nobody else would remove its messages or
 * give its records their outcomes.
 */
function endIfAbandoned({ layers, signal }: Call, job: Job): Promise<void> {
  const settings = { ...readPipelineSettings(layers), OFFLINE_PERIOD: undefined, OPERATION: undefined };
  return withAdapters(async (keep) => {
    const pipeline = await openPipeline(settings, openingFor(settings, signal), keep);
    const { jobs, queue, target } = pipeline;
    if (await hasDeadReader(jobs, job)) {
      // The job is read again, since its extractor may have made it ready just before releasing the lease.
      if (isQueueing((await jobs.get(job.id)) ?? job)) return queue.remove(queueOf(job, job.operation));
    }
    if (job.target === target.name && !(await jobs.leases.isHeld(loadingLease({ job, part: job.operation })))) {
      await importJobs(pipeline, settings, { signal, only: ({ id }) => id === job.id });
    }
  });
}
