import { abort as abortJob, isFinished } from '@accession/jobs';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { findJob, withJobStore } from '../ledger.ts';
import { shortId } from '../output/job-report.ts';
import { print, printJson } from '../output/print.ts';

export const abort: Command = (call) =>
  withJobStore(call, async (jobs) => {
    const found = await findJob(jobs, call.operands[0]);
    const job = isFinished(found) ? found : await jobs.update(found.id, abortJob);
    if (job.state !== 'ABORT') throw new Error(`job ${shortId(job)} cannot be aborted: it has ended in ${job.state}`);
    if (call.flags.json) await printJson({ id: job.id, state: job.state });
    else await print([`job ${shortId(job)} is aborted: what it has loaded stays, and an importer skips the rest`]);
    return EXIT.ok;
  });
