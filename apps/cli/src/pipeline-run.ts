import { keepsOrder } from '@accession/decisions';
import { isDiskFault } from '@accession/disk';
import { type Queued, takeOverJob } from '@accession/extractor';
import { noticesOfSends, readDestinations, SendsAfterJobs } from '@accession/forwarder';
import { importJobs } from '@accession/importer';
import { describeCounts, isFinished, type Job, nameOf, shortId } from '@accession/jobs';
import { receiptsOfJob, type SendResult } from '@accession/outgoing';
import { readPublishing } from '@accession/publishing';
import { EXIT, type ExitStatus, messageOf, withAdapters } from '@accession/service';
import { claimDataFolder } from '@accession/stores';
import type { Call } from './command.ts';
import { indexBesideLoad } from './indexing.ts';
import { openingFor } from './opening.ts';
import { type JobReport, reportJson, reportLines, reportOn } from './output/job-report.ts';
import { print, printJson } from './output/print.ts';
import { ProgressBar } from './output/progress-bar.ts';
import { sendLines } from './output/send-report.ts';
import { openPipeline, type Pipeline, type PipelineSettings } from './pipeline.ts';
import { leaveForLater, type Published, type PublishFlag, publish, publishedLines } from './publish.ts';

/** Makes ready jobs, each only once the one before it has been loaded. */
export type JobMaker = (pipeline: Pipeline, progress: ProgressBar) => AsyncIterable<Queued>;

/** As much as was done, which is shown also when a later step fails. */
interface RunResult extends Published {
  reports: JobReport[];
  sent: readonly SendResult[];
}

/** Loads the jobs, sends their changes, writes the dumps and the query API, and says what happened. A dry run only loads. */
export function runPipeline(
  { flags, signal }: Call<PublishFlag & { readonly dryRun?: true }>,
  settings: PipelineSettings,
  makeJobs: JobMaker,
): Promise<ExitStatus> {
  const progress = new ProgressBar();
  return withAdapters(async (keep) => {
    // A wrong publish.yaml or destination is refused before any work begins.
    await readPublishing(settings);
    const destinations = await readDestinations(settings.ACCESSION_DATA);
    const pipeline = await openPipeline(settings, openingFor(settings, signal, progress), keep);
    const { catalogue, jobs } = pipeline;
    const onSent = noticesOfSends(pipeline.notices);
    const sends =
      catalogue && !flags.dryRun
        ? new SendsAfterJobs({ ...pipeline, catalogue, onSent }, settings, destinations, signal)
        : undefined;
    await keep(Promise.resolve(sends));
    const finishIndex = flags.dryRun ? undefined : await indexBesideLoad(pipeline, settings, signal, keep);
    const result: RunResult = { reports: [], sent: [] };
    const putsOff = flags.publish === false && !flags.dryRun;
    let wayOut = '';
    try {
      for await (const { job, ...repeated } of makeJobs(pipeline, progress)) {
        await claimDataFolder(pipeline.jobs, settings.ACCESSION_DATA);
        const loaded = await load(pipeline, settings, job, { signal, progress });
        if (putsOff) await leaveForLater(pipeline, result);
        if (signal.aborted && !isFinished(loaded))
          wayOut = `, and "accession abort ${shortId(job.id)}" gives the job up`;
        signal.throwIfAborted();
        sends?.ask();
        result.reports.push(await reportOn(pipeline, loaded, settings.ACCESSION_DATA, repeated));
      }
      if (putsOff && !result.isPutOff) await leaveForLater(pipeline, result);
      if (putsOff) await finishIndex?.();
      else if (!flags.dryRun) {
        progress.show('writing the dumps and the query API');
        await Promise.all([publish(pipeline, settings, result, signal), finishIndex?.()]);
      }
      if (sends && destinations.length > 0) {
        // With no job, what an earlier command left unsent goes all the same.
        if (result.reports.length === 0) sends.ask();
        progress.show('sending to the destinations');
        result.sent = await sends.results();
        result.reports = await Promise.all(
          result.reports.map(async (report) => ({ ...report, receipts: await receiptsOfJob(jobs, report.job.id) })),
        );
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
    return exitStatusOf(
      result.reports.map(({ job }) => job),
      result.sent,
    );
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

/** A destination that is down does not fail the load: it catches up later. */
function exitStatusOf(jobs: readonly Job[], sent: readonly SendResult[]): ExitStatus {
  if (jobs.some(({ state }) => state !== 'DONE')) return EXIT.failed;
  const counts = [...jobs.map((job) => job.counts), ...sent];
  return counts.some(({ rejected, unknown }) => rejected + unknown > 0) ? EXIT.someRejected : EXIT.ok;
}

function printResult({ reports, sent, ...published }: RunResult, json = false): Promise<void> {
  const exports = published.exported?.files ?? [];
  if (json)
    return printJson({ jobs: reports.map(reportJson), exports, ...(sent.length > 0 && { destinations: sent }) });
  const destinations = sent.length > 0 ? ['Destinations:', ...sent.flatMap(sendLines).map((line) => `  ${line}`)] : [];
  return print([
    ...reports.flatMap((report) => [...reportLines(report), '']),
    ...comparedAloneLines(reports),
    ...publishedLines(published),
    ...destinations,
  ]);
}

function comparedAloneLines(reports: readonly JobReport[]): string[] {
  const sources = reports.flatMap(({ job }) => (job.dryRun ? job.source : []));
  if (new Set(sources).size === sources.length) return [];
  return [
    'Each delivery was compared alone with the catalogue as it is now. A real run loads them one after another,',
    'so its counts differ if they have records in common.',
  ];
}
