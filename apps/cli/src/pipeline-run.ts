import { isDiskFault } from '@accession/disk';
import type { Queued } from '@accession/extractor';
import { noticesOfSends, readDestinations, SendsAfterJobs } from '@accession/forwarder';
import { isFinished, type Job, shortId } from '@accession/jobs';
import { receiptsOfJob } from '@accession/outgoing';
import { readPublishing } from '@accession/publishing';
import { type ExitStatus, type Keep, messageOf, withAdapters } from '@accession/service';
import { claimDataFolder } from '@accession/stores';
import { type Call, openingFor } from './command.ts';
import { indexBesideLoad } from './indexing.ts';
import { loadJob } from './load-job.ts';
import { reportOn } from './output/job-report.ts';
import { ProgressBar } from './output/progress-bar.ts';
import { exitStatusOf, printResult, type RunResult } from './output/run-result.ts';
import { openPipeline, type Pipeline, type PipelineSettings } from './pipeline.ts';
import { leaveForLater, type PublishFlag, publish } from './publish.ts';

/** Yields jobs that are ready to load. It is asked for the next job only when the one before has been loaded. */
export type JobMaker = (pipeline: Pipeline, progress: ProgressBar) => AsyncIterable<Queued>;

type RunCall = Call<PublishFlag & { readonly dryRun?: true }>;

/** What the steps of one run share. */
interface Run {
  readonly pipeline: Pipeline;
  readonly settings: PipelineSettings;
  readonly signal: AbortSignal;
  readonly progress: ProgressBar;
  readonly publishes: 'now' | 'later' | 'never';
  /** A dry run has neither of these two, and a run with no destination has no sends. */
  readonly sends: SendsAfterJobs | undefined;
  readonly finishIndex: (() => Promise<void>) | undefined;
  readonly result: RunResult;
  /** The job that was being loaded when the signal fired. */
  interrupted?: Job;
}

/** Loads the jobs, publishes and sends their changes, and prints what happened. A dry run only loads and prints. */
export function runPipeline(call: RunCall, settings: PipelineSettings, makeJobs: JobMaker): Promise<ExitStatus> {
  return withAdapters(async (keep) => {
    const run = await startRun(call, settings, keep);
    const { progress, result } = run;
    try {
      await loadJobs(run, makeJobs);
      await publishAndFinishIndex(run);
      await finishSends(run);
    } catch (error) {
      progress.clear();
      if (result.reports.length > 0) await printResult(result, call.flags.json);
      throw withAdvice(error, run);
    }
    progress.clear();
    await printResult(result, call.flags.json);
    return exitStatusOf(result);
  });
}

async function startRun({ flags, signal }: RunCall, settings: PipelineSettings, keep: Keep): Promise<Run> {
  // A wrong publish.yaml or destination is refused before any work begins.
  await readPublishing(settings);
  const destinations = await readDestinations(settings.ACCESSION_DATA);
  const progress = new ProgressBar();
  const pipeline = await openPipeline(settings, openingFor(settings, signal, progress), keep);
  const { catalogue } = pipeline;
  const onSent = noticesOfSends(pipeline.notices);
  const sends =
    catalogue && !flags.dryRun && destinations.length > 0
      ? new SendsAfterJobs({ ...pipeline, catalogue, onSent }, settings, destinations, signal)
      : undefined;
  return {
    pipeline,
    settings,
    signal,
    progress,
    publishes: flags.dryRun ? 'never' : flags.publish === false ? 'later' : 'now',
    sends: await keep(Promise.resolve(sends)),
    finishIndex: flags.dryRun ? undefined : await indexBesideLoad(pipeline, settings, signal, keep),
    result: { reports: [], sent: [] },
  };
}

/** Each job's changes are sent in the background, while the next job loads. */
async function loadJobs(run: Run, makeJobs: JobMaker): Promise<void> {
  const { pipeline, settings, signal, progress, result } = run;
  for await (const { job, ...repeated } of makeJobs(pipeline, progress)) {
    await claimDataFolder(pipeline.jobs, settings.ACCESSION_DATA);
    const loaded = await loadJob(pipeline, settings, job, { signal, progress });
    // This is noted after every job, since the run may be stopped before its end.
    if (run.publishes === 'later') await leaveForLater(pipeline, result);
    if (signal.aborted && !isFinished(loaded)) run.interrupted = loaded;
    signal.throwIfAborted();
    run.sends?.ask();
    result.reports.push(await reportOn(pipeline, loaded, settings.ACCESSION_DATA, repeated));
  }
}

async function publishAndFinishIndex(run: Run): Promise<void> {
  const { pipeline, settings, signal, progress, publishes, finishIndex, result } = run;
  if (publishes === 'now') {
    progress.show('writing the dumps and the query API');
    await Promise.all([publish(pipeline, settings, result, signal), finishIndex?.()]);
  } else if (publishes === 'later') {
    if (!result.isLeftForLater) await leaveForLater(pipeline, result);
    await finishIndex?.();
  }
}

async function finishSends({ pipeline, progress, sends, result }: Run): Promise<void> {
  if (!sends) return;
  // A run that made no job still sends what an earlier command left unsent.
  if (result.reports.length === 0) sends.ask();
  progress.show('sending to the destinations');
  result.sent = await sends.results();
  result.reports = await Promise.all(
    result.reports.map(async (report) => ({ ...report, receipts: await receiptsOfJob(pipeline.jobs, report.job.id) })),
  );
}

/** Adds what the user can do next to an interruption or a fault of the disk. Any other error stays as it is. */
function withAdvice(error: unknown, { signal, settings, interrupted }: Run): unknown {
  if (signal.aborted) {
    const orAbort = interrupted ? `, and "accession abort ${shortId(interrupted.id)}" gives the job up` : '';
    return new Error(`${messageOf(signal.reason)}; the same command goes on from here${orAbort}`);
  }
  if (!isDiskFault(error)) return error;
  const advice = `check the room and the rights in ${settings.ACCESSION_DATA}, and give the same command again`;
  return new Error(`${messageOf(error)}: ${advice}`, { cause: error });
}
