import { type Job, type JobStore, type LedgerRow, searchName } from '@accession/jobs';
import { keyInOutgoingId } from '@accession/outgoing';
import { keyOfIri } from '@accession/records';

export interface TraceStep {
  readonly jobId: string;
  /** Missing for a request that its sender has deleted. */
  readonly job: Job | undefined;
  readonly source: string;
  readonly committedAt: string;
  readonly row: LedgerRow;
}

/** Every outcome of the records that have this id, 001, IRI or outgoing id, oldest first. */
export async function* trace(jobs: JobStore, query: string): AsyncIterable<TraceStep> {
  const given = query.trim().replace(/^<(.*)>$/, '$1');
  const minted = keyOfIri(given) ?? keyInOutgoingId(given);
  // An RDF record can have one of our own IRIs as its id, if a dump was delivered.
  for (const wanted of [...(minted ? [minted] : []), { id: given, source: undefined }]) {
    for await (const { job, source, committedAt, row } of jobs.ledger.history(searchName(wanted.id))) {
      const matches =
        wanted.source === undefined ? isCalled(row, wanted.id) : source === wanted.source && row.id === wanted.id;
      if (matches) yield { jobId: job, job: await jobs.get(job), source, committedAt, row };
    }
  }
}

function isCalled({ format, id }: LedgerRow, name: string): boolean {
  return id === name || (format === 'marc' && id?.endsWith(`)${name}`) === true);
}
