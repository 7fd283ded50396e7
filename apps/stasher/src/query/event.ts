import { type Event, linkTo, sourceOf, sourceView, type View, viewKey, workView } from '@accession/query-api';
import type { Day } from '../days.ts';
import { doiOf } from '../doi.ts';
import { isFromLedger, type NamedRecord } from '../sources/ledger.ts';
import type { Recipe } from './recipe.ts';

export function eventOf(deposit: Record<string, unknown>, day: Day, recipe: Recipe): Event {
  const source = sourceOf(deposit);
  const subject = doiOf(deposit.subj_id);
  const record = isFromLedger(deposit) ? (deposit.record as NamedRecord | undefined) : undefined;
  const mayBeHidden = recipe.hidesMarcDois && isFromLedger(deposit) && record?.format !== 'rdf';
  const object = mayBeHidden && doiOf(deposit.obj_id) ? record?.iri : deposit.obj_id;
  const work = doiOf(object);
  const link = (to: View): string => linkTo(recipe.urlBase, viewKey(day, to));
  const view = work === undefined ? undefined : workView(work);
  const ofWork = recipe.isWalkable ? view : undefined;
  const text = JSON.stringify({
    id: deposit.id,
    message_action: deposit.message_action ?? 'add',
    subj_id: subject === undefined ? deposit.subj_id : `https://doi.org/${subject}`,
    obj_id: work === undefined ? object : `https://doi.org/${work}`,
    occurred_at: deposit.occurred_at,
    relation_type_id: deposit.relation_type_id,
    source_id: deposit.source_id,
    timestamp: deposit.timestamp,
    total: deposit.total ?? 1,
    subj: subject === undefined ? deposit.subj : undefined,
    obj: work === undefined ? deposit.obj : undefined,
    record: record && { ...record, url: recordLink(recipe, record) },
    work_url: ofWork && link(ofWork),
    work_source_url: ofWork && source !== undefined ? link(ofWork + sourceView(source)) : undefined,
  });
  return { text, source, work: view };
}

function recordLink({ recordBase }: Recipe, { source, id }: NamedRecord): string {
  return `${recordBase}records/${[source, id].map((name) => encodeURIComponent(name.toWellFormed())).join('/')}`;
}
