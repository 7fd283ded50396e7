import { doiOf } from '../doi.ts';

export interface Event {
  /** As JSON. */
  readonly text: string;
  readonly source: string | undefined;
  /** The DOI that it is about. */
  readonly work: string | undefined;
}

export function eventOf(deposit: Record<string, unknown>): Event {
  const subject = doiOf(deposit.subj_id);
  const work = doiOf(deposit.obj_id);
  const text = JSON.stringify({
    id: deposit.id,
    message_action: deposit.message_action ?? 'add',
    subj_id: subject === undefined ? deposit.subj_id : `https://doi.org/${subject}`,
    obj_id: work === undefined ? deposit.obj_id : `https://doi.org/${work}`,
    occurred_at: deposit.occurred_at,
    relation_type_id: deposit.relation_type_id,
    source_id: deposit.source_id,
    timestamp: deposit.timestamp,
    total: deposit.total ?? 1,
    subj: subject === undefined ? deposit.subj : undefined,
    obj: work === undefined ? deposit.obj : undefined,
  });
  return { text, source: sourceOf(deposit), work };
}

/** Of a deposit or an event. */
export function sourceOf({ source_id: source }: Record<string, unknown>): string | undefined {
  return typeof source === 'string' || typeof source === 'number' ? String(source) : undefined;
}
