import type { SendResult } from '@accession/outgoing';
import { EXIT, type ExitStatus } from '@accession/service';
import { type Published, publishedLines } from '../publish.ts';
import { type JobReport, reportJson, reportLines } from './job-report.ts';
import { print, printJson } from './print.ts';
import { sendLines } from './send-report.ts';

/** What a run has done so far. Each step adds to it, so that it can be printed even if a later step fails. */
export interface RunResult extends Published {
  reports: JobReport[];
  sent: readonly SendResult[];
}

/** A destination that is down does not fail the load: it catches up later. */
export function exitStatusOf({ reports, sent }: RunResult): ExitStatus {
  const jobs = reports.map(({ job }) => job);
  if (jobs.some(({ state }) => state !== 'DONE')) return EXIT.failed;
  const counts = [...jobs.map((job) => job.counts), ...sent];
  return counts.some(({ rejected, unknown }) => rejected + unknown > 0) ? EXIT.someRejected : EXIT.ok;
}

export function printResult({ reports, sent, ...published }: RunResult, json = false): Promise<void> {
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
