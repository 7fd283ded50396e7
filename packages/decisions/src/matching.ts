import {
  agencyInId,
  identityOf,
  isChosenKey,
  type MarcIdentity,
  type MarcRecord,
  type MatchKeys,
  number001In,
  type PackedRecord,
  recordFromText,
} from '@accession/records';

/** A held record, or an earlier one of the same delivery. */
export interface Candidate {
  readonly id: string;
  readonly text: string;
}

/**
 * Of the records with the delivered one's match key, those that it may stand for. More than one is ambiguous.
 * 003 tells two records apart only where both have one and they differ. Of several, one with just its id wins.
 */
export function matching<T extends Candidate>(record: PackedRecord, candidates: readonly T[]): readonly T[] {
  const [only, second] = candidates;
  if (!only || (!second && only.id === record.id && only.text === record.text)) return candidates;
  if (isChosenKey(record.match)) return candidates;
  const stated = identityIn(record);
  // One that has superseded another of its delivery is known by that one's 003, just as if it had been held.
  const agency = stated.agency?.toLowerCase() ?? agencyOf(record);
  const ids = agency && !stated.agency ? [record.id] : [stated.id, stated.formerId];
  const possible = candidates.filter((candidate) => {
    const other = agencyOf(candidate);
    return agency === other || (!record.needsAgency && (agency === undefined || other === undefined));
  });
  const exact = possible.filter((candidate) => ids.includes(candidate.id));
  return exact.length === 1 ? exact : possible;
}

/** Whether two held records with one match key could be meant by the same delivered one. */
export function areAlike(a: Candidate, b: Candidate): boolean {
  const [first, second] = [agencyOf(a), agencyOf(b)];
  return first === undefined || second === undefined || first === second;
}

export function ambiguity(matches: readonly Pick<Candidate, 'id'>[]): string {
  return `ambiguous: it could be any of ${matches.map(({ id }) => id).join(', ')}`;
}

/** The reason, with its way out. */
export function ambiguityOf(record: PackedRecord, matches: readonly (Candidate & { keys: MatchKeys })[]): string {
  const wayOut = allShare001With(record, matches)
    ? 'give it the 003 of the one that is meant'
    : 'leave it only the numbers of the one that is meant, or delete the others';
  return `${ambiguity(matches)}; ${wayOut}`;
}

export function allShare001With({ match }: PackedRecord, matches: readonly { keys: MatchKeys }[]): boolean {
  return number001In(match) !== undefined && matches.every(({ keys }) => (keys.match ?? match) === match);
}

/** A record that has lost its 001 is still found by it. */
export function matchAfter(earlier: string | undefined, later: string | undefined): string | undefined {
  return number001In(later) === undefined && number001In(earlier) !== undefined ? earlier : later;
}

export function marcIn({ text }: Pick<Candidate, 'text'>): MarcRecord {
  return recordFromText({ format: 'marc', id: '' }, text).data as MarcRecord;
}

export function identityIn(record: Pick<Candidate, 'text'>): MarcIdentity {
  return identityOf(marcIn(record));
}

// A vendor that sends 003 only in some months leaves texts without it, but the id remembers.
// Letter case is no part of an organisation's code.
export function agencyOf(candidate: Candidate): string | undefined {
  const record = marcIn(candidate);
  return (identityOf(record).agency ?? agencyInId(record, candidate.id))?.toLowerCase();
}
