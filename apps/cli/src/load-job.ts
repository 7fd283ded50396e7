import { keepsOrder } from '@accession/decisions';
import { takeOverJob } from '@accession/extractor';
import { importJobs } from '@accession/importer';
import { describeCounts, isFinished, type Job, nameOf, shortId } from '@accession/jobs';
import type { ProgressBar } from './output/progress-bar.ts';
import type { Pipeline, PipelineSettings } from './pipeline.ts';

/** Runs an importer until this job has ended or the signal fires, and returns the job as it is then. */
export async function loadJob(
  pipeline: Pipeline,
  settings: PipelineSettings,
  job: Job,
  { signal, progress }: { readonly signal: AbortSignal; readonly progress: ProgressBar },
): Promise<Job> {
  const only = (other: Job): boolean => other.id === job.id || goesBefore(other, job);
  const onProgress = (loading: Job): void => {
    progress.show(`loading ${nameOf(loading)}`, loading.total ? loading.counts.read / loading.total : undefined);
    if (loading.id === job.id || !isFinished(loading)) return;
    const other = `job ${shortId(loading.id)} (${nameOf(loading)})`;
    pipeline.log.warn(`${other} of the same source went first, and is ${loading.state}: ${describeCounts(loading)}`);
  };
  const takeOver = (unread: Job): Promise<void> => takeOverJob(pipeline, settings, unread, signal);
  const insistOn = job.state === 'ABORT' ? undefined : job.id;
  // OPERATION divides a job's parts among several importers. This one is alone, so it must take them all.
  await importJobs(pipeline, { ...settings, OPERATION: undefined }, { signal, only, insistOn, takeOver, onProgress });
  return (await pipeline.jobs.get(job.id)) ?? job;
}

/**
 * A source's jobs are loaded in the order that they came, so one that a crash left behind goes first.
 * So does another process's prio job, which cannot have the source's lease while this one holds it.
 */
function goesBefore(other: Job, job: Job): boolean {
  if (!keepsOrder(job) || !keepsOrder(other) || other.source !== job.source) return false;
  return other.number < job.number || other.priority === 'prio';
}
