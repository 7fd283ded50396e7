/*
 * A MARC record whose match key has changed still stands for its earlier version, if it comes with the same OAI
 * identifier or, where one of the two has no 001, if their other numbers say so.
 *
 * Of the kinds of number that both have, the best decides: a vendor's own 035, then an OCLC number, a DOI and an ISBN.
 * The volumes of a set share ISBNs, and so do a book and its e-book. So an ISBN needs the rest to agree too.
 */
import {
  type IdNumber,
  idNumbersOf,
  type MatchKeys,
  number001In,
  type PackedRecord,
  type Work,
  workOf,
} from '@accession/records';
import { disagreeIn, type GuardRules, otherEdition, otherHolding } from './guards.ts';
import { type Candidate, marcIn } from './matching.ts';
import { areNamesAlike, areTitlesAlike, isSameText } from './wording.ts';

type Keyed = Candidate & { readonly keys: MatchKeys };

interface Described {
  readonly numbers: readonly IdNumber[];
  readonly work: Work;
}

/**
 * Those that a record stands for, given the ones that its match key has found, and the `others` that share one of its
 * numbers. More than one is ambiguous.
 */
export function matchingByNumbers<T extends Keyed>(
  { profile, operation }: Pick<GuardRules, 'profile' | 'operation'>,
  record: PackedRecord,
  byKey: readonly T[],
  others: readonly T[],
): readonly T[] {
  const has001 = number001In(record.match) !== undefined;
  const open = others.filter(({ keys }) => !has001 || number001In(keys.match) === undefined);
  if (open.length === 0 || (has001 && byKey.length > 0)) return byKey;
  const described = (candidate: Candidate): Described => {
    const marc = marcIn(candidate);
    return { numbers: idNumbersOf(marc, profile?.id), work: workOf(marc, profile?.id) };
  };
  const later = described(record);
  const deletes = operation === 'DELETE' || record.deletes === true;
  const isSame = (candidate: T): boolean => isSameRecord(described(candidate), later, deletes);
  const same = open.filter(isSame);
  return same.length === 0 || byKey.some(isSame) ? byKey : same;
}

/**
 * What a record shares with an earlier version that came under its OAI identifier. One OAI-PMH record may hold a book
 * with several holdings, so the kind counts too, and holdings have none.
 */
export function oaiNameOf({ match = '', oaiId }: Pick<PackedRecord, 'match' | 'oaiId'>): string | undefined {
  return oaiId === undefined || match.startsWith('ho') ? undefined : `oai ${match.slice(0, 2)} ${oaiId}`;
}

export function cameUnderIdentifierOf<T extends Keyed>(record: PackedRecord, candidates: readonly T[]): T[] {
  const name = oaiNameOf(record);
  return candidates.filter(({ keys }) => name && oaiNameOf({ match: keys.match, oaiId: keys.oai }) === name);
}

/** A complete delivery deletes the other record as absent. */
export function mayLeaveBehind(
  rules: GuardRules & { readonly complete?: boolean },
  { deletes }: PackedRecord,
): boolean {
  return Boolean(rules.complete || rules.allow.includes('conflicts') || rules.operation === 'DELETE' || deletes);
}

/** Why a record is not loaded whose OAI identifier came with another one, which it cannot replace. */
export function reasonForLeftBehind(other: string): string {
  return (
    `conflict: its OAI identifier came with ${other}, which would be left behind. Delete that record first; ` +
    '--allow conflicts or --force loads this one beside it'
  );
}

function isSameRecord(earlier: Described, later: Described, deletes: boolean): boolean {
  const held = earlier.numbers.filter(({ isFormer }) => !isFormer);
  // A record that was merged into another is deleted under its own number, and not under the survivor's.
  const given = later.numbers.filter(({ isFormer }) => !(isFormer && deletes));
  const comparable = given.filter((number) => held.some((other) => areComparable(number, other)));
  const best = Math.min(...comparable.map(({ rank }) => rank));
  const deciding = comparable.filter(({ rank }) => rank === best);
  const shared = deciding.filter((number) => isAmong(number, held));
  const [first] = shared;
  if (!first || !deciding.every((number) => shared.some((other) => areComparable(number, other)))) return false;
  if (!first.isWeak) return otherHolding(earlier.work, later.work) === undefined;

  const bothHaveBetter = given.some(({ rank, field }) => rank < best && held.some((other) => other.field === field));
  const eachHasOwn =
    shared.length < deciding.length && held.some((number) => number.rank === best && !isAmong(number, given));
  return !bothHaveBetter && isSameEdition(earlier.work, later.work, eachHasOwn);
}

function isSameEdition(a: Work, b: Work, needsSameTitle: boolean): boolean {
  const agree = <T>(x: T | undefined, y: T | undefined, isLike: (x: T, y: T) => boolean): boolean =>
    x === undefined || y === undefined || isLike(x, y);
  return (
    agree(a.title, b.title, needsSameTitle ? isSameText : areTitlesAlike) &&
    agree(a.author, b.author, areNamesAlike) &&
    agree(a.isElectronic, b.isElectronic, Object.is) &&
    !disagreeIn('LCCN', a, b) &&
    (a.title === undefined || b.title === undefined || otherEdition(a, b) === undefined) &&
    otherHolding(a, b) === undefined
  );
}

function areComparable(a: IdNumber, b: IdNumber): boolean {
  return a.field === b.field && a.scheme === b.scheme;
}

function isAmong({ key }: IdNumber, numbers: readonly IdNumber[]): boolean {
  return numbers.some((other) => other.key === key);
}
