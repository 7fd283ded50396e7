/*
 * A KBART title's 001 gets an ending when a second title comes to share its `title_id`, and loses it when that one
 * leaves. The record that was made under the bare `title_id` still stands for the title.
 */
import { number001In, type PackedRecord, SHARED_ID_MARK, workOf } from '@accession/records';
import { disagreeIn, otherEdition } from './guards.ts';
import { type Candidate, marcIn } from './matching.ts';
import { isSameText } from './wording.ts';

/** The id that a KBART title has while no other shares its `title_id`. */
export function bareTitleId({ syntax, match, id }: PackedRecord): string | undefined {
  if (syntax !== 'kbart' || number001In(match) === undefined) return undefined;
  return id.includes(SHARED_ID_MARK) ? id.slice(0, id.lastIndexOf(SHARED_ID_MARK)) : id;
}

export function heldUnderBareId<T extends Candidate>(record: PackedRecord, candidates: readonly T[]): T[] {
  const bareId = bareTitleId(record);
  return candidates.filter((candidate) => {
    if (candidate.id !== bareId) return false;
    const [held, given] = [workOf(marcIn(candidate)), workOf(marcIn(record))];
    return (
      isSameText(held.title ?? '', given.title ?? '') &&
      isSameText(held.author ?? '', given.author ?? '') &&
      otherEdition(held, given) === undefined &&
      !disagreeIn('ISBN', held, given) &&
      !disagreeIn('ISSN', held, given)
    );
  });
}
