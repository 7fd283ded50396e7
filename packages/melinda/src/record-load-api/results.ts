import { unloaded } from '@accession/decisions';
import type { LedgerRow, Operation } from '@accession/jobs';
import { alephId, type LoadProcess, systemNumberOf } from './calls.ts';
import type { RecordLoadSettings } from './settings.ts';

/** A process that has ended: 200, 409 after a crash of the loader, or 406 where it processed nothing. */
export interface EndedProcess {
  readonly status: number;
  /** In the order of the input. One that repeats the one before it marks an error. */
  readonly handledIds: readonly string[];
  readonly rejectedIds: readonly string[];
  readonly rejectMessages: readonly unknown[];
  readonly errorIdCount: number;
}

/** What record-load-api said of a chunk, for Melinda's services to read. It is the `report` of the chunk's result. */
export interface LoaderResult {
  readonly handledIds: readonly string[];
  readonly rejectedIds: readonly string[];
  readonly report: Readonly<Record<string, unknown>>;
  /** Whether the job keeps the report. The log always does. */
  readonly keepReport: boolean;
}

/** Reads the answer to a poll. It throws if that is not what the protocol promises. */
export function readEndedProcess(status: number, body: string, library: string, part: Operation): EndedProcess {
  // For a fix, the body may be no JSON, and the status alone gives the result.
  const said = status === 406 || (part === 'FIX' && !body.trimStart().startsWith('{')) ? {} : JSON.parse(body);
  const ending = library.toUpperCase();
  const ids = (list: unknown[] = []): string[] =>
    list.map(String).map((id) => alephId(id.toUpperCase().endsWith(ending) ? id.slice(0, -ending.length) : id));
  return {
    status,
    handledIds: ids(said.handledIds),
    rejectedIds: ids(said.rejectedIds),
    rejectMessages: [said.rejectMessages ?? []].flat(),
    errorIdCount: Number(said.errorIdCount) || 0,
  };
}

/** What became of each row that was sent, in the same order. */
export function rowsAfter(part: Operation, sent: readonly LedgerRow[], ended: EndedProcess): LedgerRow[] {
  if (ended.status === 406) return sent.map((row) => unloaded(row, 'rejected', 'LoaderProcess processed no record.'));
  if (part === 'FIX') {
    return sent.map((row) =>
      ended.status === 200 ? row : unloaded(row, 'unknown', 'LoaderProcess crashed during the fix.'),
    );
  }
  const rejected = new Set(ended.rejectedIds);
  const rest = sent.filter((row) => !rejected.has(systemNumberOf(part, row)));
  const results = (part === 'CREATE' ? pairInOrder(rest, ended) : matchById(rest, ended)).values();
  return sent.map((row) => {
    const number = systemNumberOf(part, row);
    if (rejected.has(number)) return unloaded(row, 'rejected', `LoaderProcess rejected record ${number}`);
    return results.next().value as LedgerRow;
  });
}

// The answer lists new ids without saying which record got which. They are matched by order, and only if the numbers of
// records, ids and errors add up.
function pairInOrder(rows: readonly LedgerRow[], { handledIds, errorIdCount }: EndedProcess): LedgerRow[] {
  const candidates = withoutErrors(handledIds);
  if (rows.length !== handledIds.length || errorIdCount > handledIds.length - candidates.length) {
    const reason = 'LoaderProcess did not return databaseIds for all records in chunk.';
    return rows.map((row) => ({ ...unloaded(row, 'unknown', reason), candidates }));
  }
  return rows.map((row, index) =>
    handledIds[index] === handledIds[index - 1]
      ? { ...unloaded(row, 'rejected', 'LoaderProcess met an error while it saved the record.'), notAtFault: true }
      : { ...row, id: handledIds[index] ?? null },
  );
}

function matchById(rows: readonly LedgerRow[], { handledIds }: EndedProcess): LedgerRow[] {
  const handled = new Set(handledIds);
  return rows.map((row) =>
    handled.has(row.id ?? '')
      ? row
      : unloaded(row, 'unknown', `LoaderProcess did not return a result for record ${row.id}`),
  );
}

function withoutErrors(handledIds: readonly string[]): string[] {
  return handledIds.filter((id, index) => id !== handledIds[index - 1]);
}

export function loaderResult(
  { processId, loaderProcessId }: LoadProcess,
  recordAmount: number,
  { status, handledIds, rejectedIds, rejectMessages, errorIdCount }: EndedProcess,
  keep: RecordLoadSettings['KEEP_LOAD_PROCESS_RESULTS'],
): LoaderResult {
  const erroredAmount = Math.max(errorIdCount, handledIds.length - withoutErrors(handledIds).length);
  const processedAmount = handledIds.length + rejectedIds.length - erroredAmount;
  const processedAll = processedAmount === recordAmount;
  const handledAll = handledIds.length - erroredAmount === recordAmount;
  return {
    handledIds: withoutErrors(handledIds),
    rejectedIds,
    report: {
      status,
      processId,
      loaderProcessId,
      processedAll,
      handledAll,
      recordAmount,
      processedAmount,
      handledAmount: handledIds.length,
      rejectedAmount: rejectedIds.length,
      erroredAmount,
      rejectMessages,
    },
    keepReport: { ALL: true, NONE: false, NON_PROCESSED: !processedAll, NON_HANDLED: !handledAll }[keep],
  };
}
