import { keepsOrder } from '@accession/decisions';
import { isDiskFault } from '@accession/disk';
import { type Queued, takeOverJob } from '@accession/extractor';
import { importJobs } from '@accession/importer';
import { describeCounts, isFinished, type Job, nameOf, shortId } from '@accession/jobs';
import { readPublishing } from '@accession/publishing';
import { EXIT, type ExitStatus, messageOf, withAdapters } from '@accession/service';
import { claimDataFolder } from '@accession/stores';
import type { Call } from './command.ts';
import { openingFor } from './opening.ts';
import { type JobReport, reportJson, reportLines, reportOn } from './output/job-report.ts';
import { print, printJson } from './output/print.ts';
import { ProgressBar } from './output/progress-bar.ts';
import { openPipeline, type Pipeline, type PipelineSettings } from './pipeline.ts';
import { type Published, publish, publishedLines } from './publish.ts';

/** Makes ready jobs, each only once the one before it has been loaded. */
export type JobMaker = (pipeline: Pipeline, progress: ProgressBar) => AsyncIterable<Queued>;

/** As much as was done, which is shown also when a later step fails. */
interface RunResult extends Published {
  readonly reports: JobReport[];
}

/** Loads the jobs, writes the dumps and the query API unless it is a dry run, and says what happened. */
export function runPipeline(
  { flags, signal }: Call<{ readonly dryRun?: true }>,
  settings: PipelineSettings,
  makeJobs: JobMaker,
): Promise<ExitStatus> {
  const progress = new ProgressBar();
  return withAdapters(async (keep) => {
    // A wrong publish.yaml is refused before any work begins.
    await readPublishing(settings);
    const pipeline = await openPipeline(settings, openingFor(settings, signal, progress), keep);
    const result: RunResult = { reports: [] };
    let wayOut = '';
    try {
      for await (const { job, ...repeated } of makeJobs(pipeline, progress)) {
        await claimDataFolder(pipeline.jobs, settings.ACCESSION_DATA);
        const loaded = await load(pipeline, settings, job, { signal, progress });
        if (signal.aborted && !isFinished(loaded))
          wayOut = `, and "accession abort ${shortId(job.id)}" gives the job up`;
        signal.throwIfAborted();
        result.reports.push(await reportOn(pipeline, loaded, settings.ACCESSION_DATA, repeated));
      }
      if (!flags.dryRun) {
        progress.show('writing the dumps and the query API');
        await publish(pipeline, settings, result, signal);
      }
    } catch (error) {
      progress.clear();
      if (result.reports.length > 0) await printResult(result, flags.json);
      if (signal.aborted) throw new Error(`${messageOf(signal.reason)}; the same command goes on from here${wayOut}`);
      if (!isDiskFault(error)) throw error;
      const advice = `check the room and the rights in ${settings.ACCESSION_DATA}, and give the same command again`;
      throw new Error(`${messageOf(error)}: ${advice}`, { cause: error });
    }
    progress.clear();
    await printResult(result, flags.json);
    return exitStatusOf(result.reports.map(({ job }) => job));
  });
}

/** Gives the job as it is afterwards. */
async function load(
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
  // OPERATION shares a job's parts among importers, and here there is no other.
  const takeOver = (unread: Job): Promise<void> => takeOverJob(pipeline, settings, unread, signal);
  const insistOn = job.state === 'ABORT' ? undefined : job.id;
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

function exitStatusOf(jobs: readonly Job[]): ExitStatus {
  if (jobs.some(({ state }) => state !== 'DONE')) return EXIT.failed;
  return jobs.some(({ counts }) => counts.rejected + counts.unknown > 0) ? EXIT.someRejected : EXIT.ok;
}

function printResult({ reports, ...published }: RunResult, json = false): Promise<void> {
  if (json) return printJson({ jobs: reports.map(reportJson), exports: published.exported?.files ?? [] });
  return print([...reports.flatMap((report) => [...reportLines(report), '']), ...publishedLines(published)]);
}
