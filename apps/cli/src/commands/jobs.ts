import { describeCounts, type Job, jobJson, nameOf, shortId } from '@accession/jobs';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { openingFor } from '../command.ts';
import { findJob, withJobStore } from '../open-job-store.ts';
import { reportLines, reportOn } from '../output/job-report.ts';
import { localTime, print, printJson, tableLines } from '../output/print.ts';

export const jobs: Command = (call) =>
  withJobStore(call, async (store, settings) => {
    const [id] = call.operands;
    if (id === undefined) {
      const all = await store.list();
      if (call.flags.json) await printJson({ jobs: all.map(jobJson) });
      else await print(tableLines([HEADINGS, ...all.map(jobCells)]));
    } else {
      const job = await findJob(store, id);
      const report = await reportOn(
        { jobs: store, log: openingFor(settings, call.signal).log },
        job,
        settings.ACCESSION_DATA,
      );
      const { rejects, receipts } = report;
      if (call.flags.json)
        await printJson({ jobs: [{ ...jobJson(job), rejects, ...(receipts.length > 0 && { receipts }) }] });
      else
        await print([
          ...reportLines(report),
          `  ${job.operation}, ${job.priority}, into ${job.target}, made ${localTime(job.createdAt)}`,
        ]);
    }
    return EXIT.ok;
  });

const HEADINGS = ['JOB', 'MADE', 'STATE', 'SOURCE', 'DELIVERY', 'RECORDS'];

function jobCells(job: Job): string[] {
  return [
    shortId(job.id),
    localTime(job.createdAt),
    job.state,
    job.source,
    `${nameOf(job)}${job.dryRun ? ' (dry run)' : ''}`,
    describeCounts(job),
  ];
}
