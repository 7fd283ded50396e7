import { type CommittedChange, jobIri, type Ledger } from '@accession/jobs';
import { addDays, startOf } from '../days.ts';
import { doiLink } from '../doi.ts';
import { type DepositSource, readArchived } from './deposit-source.ts';

const RELATIONS = { created: 'creates', updated: 'updates', deleted: 'deletes', fixed: 'fixes' } as const;

export function ledgerSource(ledger: Ledger): DepositSource {
  return {
    isAppendOnly: true,
    mayHaveLost: () => false,
    async fetch(day, take, { archive }) {
      const jobs = new Set<unknown>();
      for await (const change of ledger.changes(startOf(day), startOf(addDays(day, 1)))) {
        const deposit = depositOf(change);
        jobs.add(deposit.subj_id);
        take(JSON.stringify(deposit));
      }
      // The day may have begun under another ledger, as before a move to MongoDB.
      await readArchived(archive, day, (deposit, text) => {
        if (!jobs.has(deposit.subj_id)) take(text);
      });
    },
  };
}

function depositOf({ job, sequence, source, status, iri, doi, committedAt }: CommittedChange): Record<string, string> {
  return {
    id: `${job}-${sequence}`,
    subj_id: jobIri(job),
    obj_id: doi === undefined ? iri : doiLink(doi),
    relation_type_id: RELATIONS[status],
    source_id: source,
    occurred_at: committedAt,
    timestamp: committedAt,
  };
}
