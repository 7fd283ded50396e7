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

/** The ledger keeps the fields of changed records. For the others, this finds the nearest thing. */
export async function fieldsFor(jobs: JobStore, job: Job, row: LedgerRow): Promise<Fields | undefined> {
  if (row.after !== undefined) return { version: 'loaded', lines: fieldsOf(row) };
  if (row.before !== undefined) return { version: 'deleted', lines: fieldsOf(row) };
  if (row.kept?.withheld) return { version: 'delivered', lines: fieldsOf({ ...row, after: row.kept.withheld.text }) };
  const after = await (row.original ? deliveredText(row) : heldText(jobs, job, row));
  if (after === undefined) return undefined;
  return { version: row.original ? 'delivered' : 'held', lines: fieldsOf({ ...row, after }) };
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
  let text: string | undefined;
  for await (const { source, committedAt, row } of id === null ? [] : trace(jobs, id)) {
    const isSameRecord = source === job.source && row.format === format && row.id === id;
    if (isSameRecord && isChange(row.status) && committedAt <= job.modifiedAt) text = row.after;
  }
  return text;
}
