import { trace as traceRecord } from '@accession/history';
import { deliveryOf, isChange, shortId, undoneBy } from '@accession/jobs';
import { receiptsOfRecord } from '@accession/outgoing';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { withJobStore } from '../open-job-store.ts';
import { outcomeLines, toShownOutcome } from '../output/outcome-lines.ts';
import { localTime, print, printJson } from '../output/print.ts';
import { receiptLine } from '../output/send-report.ts';

export const trace: Command = (call) =>
  withJobStore(call, async (jobs) => {
    const [name = ''] = call.operands;
    const steps = [];
    for await (const { jobId, job, source, committedAt, row } of traceRecord(jobs, name)) {
      const { format, id, status } = row;
      const all = format && id !== null && isChange(status) ? await receiptsOfRecord(jobs, { source, format, id }) : [];
      const receipts = all.filter((receipt) => receipt.job === jobId);
      steps.push({
        job: jobId,
        delivery: deliveryOf(job),
        undoes: undoneBy(job),
        source,
        committedAt,
        ...toShownOutcome(row),
        ...(receipts.length > 0 && { receipts }),
      });
    }
    if (steps.length === 0) throw new Error(`no job has had a record with the id, 001 or IRI "${name}"`);

    if (call.flags.json) await printJson({ outcomes: steps });
    else {
      for (const step of steps) {
        const undo = step.undoes === null ? '' : `, undoing job ${shortId(step.undoes)}`;
        const heading = `${localTime(step.committedAt)}  job ${shortId(step.job)} of source ${step.source}${undo}`;
        await print([
          `${heading}${step.title ? `: ${step.title}` : ''}`,
          ...outcomeLines(step, step.delivery).map((line) => `  ${line}`),
          ...(step.receipts ?? []).map((receipt) => `  ${receiptLine(receipt)}`),
        ]);
      }
    }
    return EXIT.ok;
  });
