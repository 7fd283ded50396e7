import { describePosition, type Outcome, type Status } from '@accession/jobs';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { findJob, withJobStore } from '../ledger.ts';
import { print, printJsonList } from '../output/print.ts';

export const outcomes: Command<{ readonly status?: Status }> = (call) =>
  withJobStore(call, async (jobs) => {
    const { status, json } = call.flags;
    const [given = ''] = call.operands;
    // Melinda deletes its jobs once it has read them, but their outcomes stay.
    const outlived = !(await jobs.ledger.outcomes(given)[Symbol.asyncIterator]().next()).done;
    const id = outlived ? given : (await findJob(jobs, given)).id;
    const found = jobs.ledger.outcomes(id, status && { statuses: [status] });
    if (json) await printJsonList('outcomes', found);
    else for await (const outcome of found) await print(outcomeLine(outcome));
    return EXIT.ok;
  });

function outcomeLine({ status, id, position, reason, notes, candidates }: Outcome): string {
  const remarks = [
    reason,
    ...notes.map(({ text }) => text),
    candidates?.length && `candidates: ${candidates.join(' ')}`,
  ];
  return [status.padEnd(8), id ?? '-', describePosition(null, position), remarks.filter(Boolean).join('; ')]
    .join('  ')
    .trimEnd();
}
