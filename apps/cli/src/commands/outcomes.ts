import type { Status } from '@accession/jobs';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { findJob, withJobStore } from '../open-job-store.ts';
import { outcomeLines, type ShownOutcome, toShownOutcome } from '../output/outcome-lines.ts';
import { print, printJsonList } from '../output/print.ts';

export const outcomes: Command<{ readonly status?: Status; readonly diff?: true }> = (call) =>
  withJobStore(call, async (jobs) => {
    const { status, diff, json } = call.flags;
    const [given = ''] = call.operands;
    // Melinda deletes its jobs once it has read them, but their outcomes stay.
    const inLedger = !(await jobs.ledger.outcomes(given)[Symbol.asyncIterator]().next()).done;
    const id = inLedger ? given : (await findJob(jobs, given)).id;
    const filter = status && { statuses: [status] };
    const found = async function* (): AsyncIterable<ShownOutcome> {
      for await (const row of diff ? jobs.ledger.rows(id, filter) : jobs.ledger.outcomes(id, filter)) {
        call.signal.throwIfAborted();
        yield toShownOutcome(row);
      }
    };
    if (json) await printJsonList('outcomes', found());
    else for await (const outcome of found()) await print(outcomeLines(outcome));
    return EXIT.ok;
  });
