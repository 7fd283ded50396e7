/*
 * A KBART title's 001 gets an ending when a second title comes to share its `title_id`, and loses it when that one
 * leaves. The record that was made under the earlier id still stands for the title.
 */
import { type PackedRecord, workOf } from '@accession/records';
import { disagreeIn, otherEdition } from './guards.ts';
import { type Candidate, marcIn } from './matching.ts';
import { isSameText } from './wording.ts';

export function heldUnderOtherId<T extends Candidate>(record: PackedRecord, candidates: readonly T[]): T[] {
  return candidates.filter((candidate) => {
    if (!record.possibleIds?.includes(candidate.id)) return false;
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
