import { Readable } from 'node:stream';
import { fieldsOf, trace } from '@accession/history';
import { isChange, type Job, type JobStore, type LedgerRow } from '@accession/jobs';
import { type ReadOptions, readEntry, recordText } from '@accession/records';

/** A line for each field or triple, and which version of the record they are. */
export interface Fields {
  readonly version: 'loaded' | 'deleted' | 'delivered' | 'held';
  readonly lines: readonly string[];
}

// The bytes were within the limits when they came, and only MARC is read from them.
const READING: ReadOptions = {
  maxRecordBytes: Number.POSITIVE_INFINITY,
  baseIri: 'urn:accession:rejected',
  contexts: { files: {}, hosts: [] },
};

/**
 * The fields to show for an outcome. The ledger has those of a changed record. A rejected record is read again from its
 * bytes, and a skipped one is shown as the catalogue held it then.
 */
export async function fieldsFor(
  jobs: JobStore,
  job: Job,
  row: LedgerRow,
  delimiter = '$',
): Promise<Fields | undefined> {
  const fields = (version: Fields['version'], after: string | undefined): Fields | undefined =>
    after === undefined ? undefined : { version, lines: fieldsOf({ ...row, after }, delimiter) };
  if (row.after !== undefined) return fields('loaded', row.after);
  if (row.before !== undefined) return fields('deleted', row.before);
  if (row.unedited?.withheld) return fields('delivered', row.unedited.withheld.text);
  return row.original ? fields('delivered', await deliveredText(row)) : fields('held', await heldText(jobs, job, row));
}

async function deliveredText({ format, id, original }: LedgerRow): Promise<string | undefined> {
  if (format !== 'marc' || id === null || !original) return undefined;
  for await (const parsed of readEntry(Readable.from([original.bytes]), READING)) {
    if (parsed.kind === 'marc') return recordText({ format, id, data: parsed.record });
  }
  return undefined;
}

/** The version that the last change up to the job's end left. */
async function heldText(jobs: JobStore, job: Job, { format, id }: LedgerRow): Promise<string | undefined> {
  // Pruning moves a job's `modifiedAt`, which then no longer tells when the job ended.
  if (job.pruned) return undefined;
  let text: string | undefined;
  for await (const { source, committedAt, row } of id === null ? [] : trace(jobs, id)) {
    const isSameRecord = source === job.source && row.format === format && row.id === id;
    if (isSameRecord && isChange(row.status) && committedAt <= job.modifiedAt) text = row.after;
  }
  return text;
}
