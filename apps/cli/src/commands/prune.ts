import { counted, UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { prune as pruneLedger } from '@accession/history';
import { nameOf, shortId } from '@accession/jobs';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { withJobStore } from '../open-job-store.ts';
import { localTime, print, printJson, tableLines } from '../output/print.ts';

export const prune: Command<{ readonly before: string }> = (call) => {
  const day = call.flags.before;
  const start = new Date(`${day}T00:00:00Z`);
  if (!/^\d{4}-\d\d-\d\d$/.test(day) || start.toJSON()?.slice(0, 10) !== day) {
    throw new UsageError(`--before is "${day}": expected a day, like "2026-01-31"`);
  }
  return withJobStore(call, async (store, settings) => {
    const options = { before: start, scratch: dataFolder(settings.ACCESSION_DATA).scratch, signal: call.signal };
    const { jobs, noLongerUndoable, stillNeeded } = await pruneLedger(store, options);
    if (call.flags.json) {
      await printJson({ pruned: jobs.map(({ id }) => id), noLongerUndoable: noLongerUndoable.map(({ id }) => id) });
    } else {
      const rows = noLongerUndoable.map((job) => [
        `  ${shortId(job.id)}`,
        localTime(job.createdAt),
        job.source,
        nameOf(job),
      ]);
      await print([
        `dropped the record versions of ${counted(jobs.length, 'job')} that ended before ${day} (UTC); their outcomes stay, and so does each record's current version`,
        ...(stillNeeded.length > 0
          ? [`left ${counted(stillNeeded.length, 'job')} whose changes have still to be sent on`]
          : []),
        ...(rows.length > 0 ? ['these can no longer be undone:', ...tableLines(rows)] : []),
      ]);
    }
    return EXIT.ok;
  });
};
