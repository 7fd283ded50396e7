import { type CommittedChange, jobIri, type Ledger } from '@accession/jobs';
import { addDays, startOf } from '../days.ts';
import { doiLink } from '../doi.ts';
import type { DepositSource } from './deposit-source.ts';

const RELATIONS = { created: 'creates', updated: 'updates', deleted: 'deletes', fixed: 'fixes' } as const;

export function ledgerSource(ledger: Ledger): DepositSource {
  return {
    mayHaveLost: () => false,
    async fetch(day, take) {
      for await (const change of ledger.changes(startOf(day), startOf(addDays(day, 1)))) {
        take(JSON.stringify(depositOf(change)));
      }
    },
  };
}

function depositOf({ job, sequence, source, status, iri, doi, committedAt }: CommittedChange): object {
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
