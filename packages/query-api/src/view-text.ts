import { DAY_VIEW, type Day, dayViewKey, INDEX_KEY, linkTo, type View, viewKey } from './keys.ts';

/** Each item has a line of its own, so that `grep` and `diff` work on the files. */
export const BETWEEN_ITEMS = ',\n';
export const LINKS_START = '"index":';
export const VIEW_END = '\n]}\n';

export interface Event {
  /** The event as JSON, on one line. */
  readonly text: string;
  readonly source: string | undefined;
  /** The view of the DOI that the event is about. */
  readonly work: View | undefined;
}

/** The nearest days that have the same view. */
export interface Neighbours {
  readonly previous: Day | undefined;
  readonly next: Day | undefined;
}

/** The source of a deposit or an event. */
export function sourceOf({ source_id: source }: Record<string, unknown>): string | undefined {
  return typeof source === 'string' || typeof source === 'number' ? String(source) : undefined;
}

/** How every view begins. A digest marks the view as partial. */
export function viewStart(total: number, digest?: string): string {
  return `{"message-type":"event-list","total-events":${total},${digest === undefined ? '' : partialMark(digest)}`;
}

export function partialMark(digest: string): string {
  return `"partial":true,"digest":"${digest}",`;
}

/**
 * The rest of the first line, in a view of the ledger. The links stand there so that a short read tells whether they
 * are right. A view of a work has no neighbours.
 */
export function linksAndListStart(urlBase: string, day: Day, view: View, neighbours: Neighbours | undefined): string {
  const link = (to: Day | undefined): string | null => (to ? linkTo(urlBase, viewKey(to, view)) : null);
  const links = {
    index: linkTo(urlBase, INDEX_KEY),
    ...(view !== DAY_VIEW && { day: linkTo(urlBase, dayViewKey(day)) }),
    ...(neighbours && { previous: link(neighbours.previous), next: link(neighbours.next) }),
  };
  return `${JSON.stringify(links).slice(1, -1)},"events":[\n`;
}
