import { basename } from 'node:path';
import { UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { type ExportResult, exportIfChanged } from '@accession/export-generator';
import { findDeliveries, queueDelivery, sourceOf } from '@accession/extractor';
import { importJobs } from '@accession/importer';
import type { Job, JobRequest, Operation } from '@accession/jobs';
import { EXIT, type ExitStatus, messageOf, withAdapters } from '@accession/service';
import { type Stashed, stashLedger } from '@accession/stasher';
import type { Command } from '../command.ts';
import { openingFor } from '../opening.ts';
import { type JobReport, reportJson, reportLines, reportOn } from '../output/job-report.ts';
import { counted, print, printJson, shortPath } from '../output/print.ts';
import { ProgressBar } from '../output/progress-bar.ts';
import { openPipeline, type Pipeline, type PipelineSettings, readPipelineSettings } from '../pipeline.ts';

interface RunFlags {
  readonly source?: string;
  readonly prio?: true;
  readonly operation?: Operation;
  readonly replace?: true;
  readonly again?: true;
  readonly force?: true;
}

interface Run {
  readonly pipeline: Pipeline;
  readonly settings: PipelineSettings;
  readonly signal: AbortSignal;
  readonly progress: ProgressBar;
}

/** As much as was done, which is shown also when a later step fails. */
interface RunResult {
  readonly reports: JobReport[];
  exported?: ExportResult;
  stashed?: Stashed;
}

export const run: Command<RunFlags> = async ({ operands, flags, layers, signal }) => {
  const settings = readPipelineSettings(layers);
  const request = requestOf(flags, settings);
  const paths = await findDeliveries(operands, { data: settings.ACCESSION_DATA });
  if (paths.length === 0 && operands.length > 0) throw new UsageError(`there is no delivery in ${operands.join(', ')}`);
  const progress = new ProgressBar();

  return withAdapters(async (keep) => {
    const pipeline = await openPipeline(settings, openingFor(settings, signal, progress), keep);
    const result: RunResult = { reports: [] };
    try {
      for (const path of paths) {
        const source = flags.source ?? sourceOf(path, dataFolder(settings.ACCESSION_DATA).inbox);
        result.reports.push(
          await importDelivery({ pipeline, settings, signal, progress }, path, { ...request, source }, flags.again),
        );
      }
      const { catalogue } = pipeline;
      progress.show('writing the dumps');
      if (catalogue) result.exported = await exportIfChanged({ ...pipeline, catalogue }, settings, { signal });
      progress.show('writing the query API');
      result.stashed = await stashLedger(pipeline, settings, { signal });
      signal.throwIfAborted();
      return exitStatusOf(result.reports.map(({ job }) => job));
    } catch (error) {
      throw signal.aborted ? new Error(`${messageOf(signal.reason)}; the same command goes on from here`) : error;
    } finally {
      progress.clear();
      await (flags.json ? printJson(resultJson(result)) : print(...resultLines(result)));
    }
  });
};

function requestOf(flags: RunFlags, { recordLoad }: PipelineSettings): JobRequest {
  const { source = 'default', operation = 'UPSERT', replace = false, force = false } = flags;
  if (source.trim() === '') throw new UsageError('--source is empty: expected a name, like "vendor-a"');
  if (recordLoad && operation !== 'CREATE' && operation !== 'UPDATE') {
    throw new UsageError('record-load-api cannot tell new records from old: give --operation CREATE or UPDATE');
  }
  const target = recordLoad ? 'record-load-api' : 'catalogue';
  return {
    source,
    target,
    priority: flags.prio ? 'prio' : 'bulk',
    operation,
    replace,
    force,
    complete: false,
    dryRun: false,
  };
}

async function importDelivery(run: Run, path: string, request: JobRequest, again = false): Promise<JobReport> {
  const { pipeline, settings, signal, progress } = run;
  const { job, repeat } = await queueDelivery(
    pipeline,
    settings,
    { path, request, again },
    {
      signal,
      onProgress: ({ step, done, total }) =>
        progress.show(`${step === 'reading' ? step : 'queueing'} ${basename(path)}`, done / total),
    },
  );
  await importJobs(pipeline, settings, {
    signal,
    // A source's jobs are loaded in the order that they came, so one that a crash left behind goes first.
    only: (other) => !other.producer && other.source === job.source && other.createdAt <= job.createdAt,
    onProgress: ({ delivery, counts, total }) => progress.show(`loading ${delivery}`, counts.read / (total ?? 0)),
  });
  signal.throwIfAborted();
  return reportOn(pipeline.jobs.ledger, (await pipeline.jobs.get(job.id)) ?? job, settings.ACCESSION_DATA, repeat);
}

function exitStatusOf(jobs: readonly Job[]): ExitStatus {
  if (jobs.some(({ state }) => state !== 'DONE')) return EXIT.failed;
  return jobs.some(({ counts }) => counts.rejected + counts.unknown > 0) ? EXIT.someRejected : EXIT.ok;
}

function resultJson({ reports, exported }: RunResult): object {
  return { jobs: reports.map(reportJson), exports: exported?.files ?? [] };
}

function resultLines({ reports, exported, stashed }: RunResult): string[] {
  const lines = reports.flatMap((report) => [...reportLines(report), '']);
  if (exported && exported.files.length > 0) {
    lines.push(
      exported.written ? 'Dumps:' : 'Dumps, unchanged:',
      ...exported.files.map((file) => `  ${shortPath(file)}`),
    );
  }
  if (stashed) {
    const latest = stashed.days.at(-1);
    const news = latest ? `${counted(latest.events, 'event')} on ${latest.day}` : 'no new events';
    lines.push(`Query API, with ${news}:`, `  ${shortPath(stashed.query)}`);
  }
  return lines;
}
