import type { Facts } from '@accession/jobs';
import { shortened } from './message.ts';

/** A notice that has not been sent yet. */
export interface Notice {
  readonly id: string;
  readonly text: string;
  /** When it happened, in ISO 8601. */
  readonly at: string;
}

const PREFIX = 'notice ';
const KEPT_MS = 3 * 24 * 60 * 60 * 1000;

export function addNotice(facts: Facts, notice: Notice): Promise<void> {
  return facts.set(PREFIX + notice.id, { ...notice, text: shortened(notice.text) });
}

/** The oldest first. */
export async function waitingNotices(facts: Facts): Promise<Notice[]> {
  return (await facts.list<Notice>(PREFIX)).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

export function removeNotice(facts: Facts, { id }: Notice): Promise<void> {
  return facts.remove(PREFIX + id);
}

export function isOutdated({ at }: Notice): boolean {
  return Date.now() - Date.parse(at) > KEPT_MS;
}
