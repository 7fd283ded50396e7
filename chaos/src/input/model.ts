import type { Delivery } from './deliveries.ts';
import { BROKEN_ENTRY } from './pack.ts';

export interface ExpectedOutcome {
  /** A MARC record's entry and number, an RDF record's subject, or an entry that is rejected whole. */
  readonly where: string;
  readonly status: 'created' | 'updated' | 'deleted' | 'skipped' | 'rejected';
  readonly id?: string;
  /** What the API calls the record. */
  readonly link?: string;
  /** Text that the rejects file must hold. */
  readonly mark?: string;
}

/** One source's records: their titles, by IRI. */
export type Holdings = ReadonlyMap<string, string>;

export interface ExpectedJob {
  readonly delivery: Delivery;
  readonly outcomes: readonly ExpectedOutcome[];
  readonly after: Holdings;
}

export interface ExpectedChange extends ExpectedOutcome {
  readonly source: string;
  readonly model: ExpectedJob;
}

export function marcIri(source: string, id: string): string {
  return `urn:accession:record:${source}:${id}`;
}

export function iriOf(source: string, id: string): string {
  return id.startsWith('https:') ? id : marcIri(source, id);
}

export function expectedChanges(jobs: readonly ExpectedJob[]): ExpectedChange[] {
  return jobs.flatMap((model) =>
    model.outcomes
      .filter(({ status }) => status !== 'skipped' && status !== 'rejected')
      .map((outcome) => ({ ...outcome, source: model.delivery.source, model })),
  );
}

/** What the manual says that these deliveries do, worked out from them alone. */
export function expectedJobs(deliveries: readonly Delivery[]): ExpectedJob[] {
  const jobs: ExpectedJob[] = [];
  for (const delivery of deliveries) {
    const held = new Map(jobs.findLast((job) => job.delivery.source === delivery.source)?.after);
    const outcomes = marcOutcomes(delivery, held);
    for (const { id, title } of delivery.rdf) outcomes.push({ where: id, id, link: id, status: load(held, id, title) });
    if (delivery.brokenTurtle) outcomes.push({ where: BROKEN_ENTRY, status: 'rejected', mark: delivery.brokenTurtle });
    jobs.push({ delivery, outcomes, after: held });
  }
  return jobs;
}

function marcOutcomes({ source, marc }: Delivery, held: Map<string, string>): ExpectedOutcome[] {
  const all = marc.flatMap(({ entry, records }) => records.map((one, at) => ({ ...one, where: `${entry} ${at + 1}` })));
  return all.map((record, at) => {
    if (record.kind === 'bad') return { where: record.where, status: 'rejected', mark: record.mark };
    const { where, id, title, doi, kind } = record;
    const iri = marcIri(source, id);
    const superseded = all.slice(at + 1).some((later) => later.kind !== 'bad' && later.id === id);
    const status = superseded ? 'skipped' : load(held, iri, kind === 'deletion' ? undefined : title);
    return { where, id, status, link: doi ? `https://doi.org/${doi}` : iri };
  });
}

function load(held: Map<string, string>, iri: string, title: string | undefined): ExpectedOutcome['status'] {
  const before = held.get(iri);
  if (title === before) return 'skipped';
  if (title === undefined) {
    held.delete(iri);
    return 'deleted';
  }
  held.set(iri, title);
  return before === undefined ? 'created' : 'updated';
}
