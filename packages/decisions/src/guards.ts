/*
 * The guards judge a record against an earlier one with the same id: the held one, or one of the same delivery.
 *
 * `conflicts` objects if the two seem to be different works. A standard number in common mostly shows that they are the
 * same. Without one, it goes by the numbers that disagree, the titles and the authors. `stale` objects to an older 005.
 */
import type { JobRequest } from '@accession/jobs';
import { controlValue, isDeletion, type MarcRecord, type StandardNumber, type Work, workOf } from '@accession/records';
import { areNamesAlike, areTitlesAlike, isSameText } from './wording.ts';

export interface GuardRules extends Pick<JobRequest, 'operation' | 'allow' | 'profile'> {
  readonly now: Date;
}

/** Why the later record must not take the earlier one's place. */
export interface Objection {
  readonly guard: 'conflicts' | 'stale';
  readonly reason: string;
}

/** A 005 is in the local time of whoever wrote it, which may be ahead of ours. */
const TIME_ZONES_MS = 24 * 60 * 60 * 1000;
/** What vendors put in place of the title of a record that they withdraw. */
const NO_TITLE = /^\W*(record )?(deleted?|withdrawn)( record)?\W*$/i;

export function objectionTo(rules: GuardRules, earlier: MarcRecord, later: MarcRecord): Objection | undefined {
  const deletes = (record: MarcRecord): boolean => rules.operation === 'DELETE' || isDeletion(record);
  const workIn = (record: MarcRecord): Work => {
    const work = workOf(record, rules.profile?.id);
    const title = work.title ?? '';
    const hasTitle = /[\p{L}\p{N}]/u.test(title) && !(deletes(record) && NO_TITLE.test(title));
    return hasTitle ? work : { ...work, title: undefined };
  };
  const conflict =
    !rules.allow.includes('conflicts') &&
    conflictBetween(...withoutNumbersUsedAsId(workIn(earlier), workIn(later)), deletes(later));
  if (conflict) return { guard: 'conflicts', reason: conflict };
  // Someone who asks for a file's records to be deleted often has only the file that once loaded them.
  if (rules.allow.includes('stale') || rules.operation === 'DELETE' || !isStale(later, earlier, rules.now))
    return undefined;
  return {
    guard: 'stale',
    reason: `its 005 (${controlValue(later, '005')}) is older (${controlValue(earlier, '005')})`,
  };
}

/**
 * The number by which one record has found the other is their id, and so no evidence. If that is an ISBN, neither are
 * their other ISBNs in common: each volume of a set may list those of all.
 */
function withoutNumbersUsedAsId(earlier: Work, later: Work): [Work, Work] {
  const shared = [...later.numbersAsId, ...earlier.numbersAsId].filter((number) =>
    [earlier, later].every(({ numbers }) => numbers.some((other) => isSame(number, other) || number === other)),
  );
  const usedAsId = shared[0]?.kind === 'ISBN' ? shared.filter(({ kind }) => kind === 'ISBN') : shared.slice(0, 1);
  const isUsedAsId = (number: StandardNumber): boolean =>
    usedAsId.some((used) => areComparable(number, used) && number.value === used.value);
  const without = (work: Work): Work => ({ ...work, numbers: work.numbers.filter((number) => !isUsedAsId(number)) });
  return [without(earlier), without(later)];
}

/** How two holdings records differ, unless both have a 001 to tell that they are one. */
export function otherHolding(earlier: Work, later: Work): string | undefined {
  if (earlier.numbersAsId.length + later.numbersAsId.length === 0) return undefined;
  for (const tag of ['004', '852'] as const) {
    const [a, b] = [earlier.holding?.[tag], later.holding?.[tag]];
    if (a && b && !isSameText(a, b)) return `holdings with the ${tag} "${a}", but this has "${b}"`;
  }
  return undefined;
}

/** How two records differ that an ISBN alone must not join. */
export function otherEdition(earlier: Work, later: Work): string | undefined {
  if (earlier.isComponent !== later.isComponent) return 'only one of the two is a chapter or an article';
  const [a, b] = [earlier.edition, later.edition];
  return a && b && a !== b ? `that is edition ${a}, but this is edition ${b}` : undefined;
}

/** The volumes of a set may share an OCLC number as well as the set's ISBN. */
function areOtherVolumes(earlier: Work, later: Work): boolean {
  if (earlier.numbersAsId.length + later.numbersAsId.length === 0) return false;
  return earlier.part !== undefined && later.part !== undefined && !areTitlesAlike(earlier.part, later.part);
}

/** Both have a number of this kind from one giver, and they share none of the kind. */
export function disagreeIn(kind: StandardNumber['kind'], earlier: Work, later: Work): boolean {
  const numbers = later.numbers.filter((number) => number.kind === kind);
  return sharedOf(earlier.numbers, numbers).length === 0 && kindsThatDisagree(earlier.numbers, numbers).length > 0;
}

/** Why the later record is taken for another work under the earlier one's id, if it is. */
function conflictBetween(earlier: Work, later: Work, deletes: boolean): string | undefined {
  if (earlier.title !== undefined && later.title === undefined && !deletes) {
    return `its id is in use for "${earlier.title}", and this record has no title`;
  }
  const holding = otherHolding(earlier, later);
  if (holding) return `its id is in use for ${holding}, and no 001 tells whether they are the same`;
  const areKnownByIsbn = [earlier, later].every(({ numbersAsId }) => numbersAsId[0]?.kind === 'ISBN');
  if (areKnownByIsbn && earlier.isElectronic !== undefined && later.isElectronic === !earlier.isElectronic)
    return `its ISBN is in use for "${earlier.title}", and by their 008s only one of the two is electronic`;
  if (areKnownByIsbn && earlier.title !== undefined && later.title !== undefined) {
    const isSetAndVolume = !earlier.part !== !later.part && !isSameText(earlier.title, later.title);
    const difference = isSetAndVolume ? 'only one of the two names a volume or part' : otherEdition(earlier, later);
    if (difference) return `its ISBN is in use for "${earlier.title}", and ${difference}`;
  }
  // The books of a series all carry its ISSN.
  const areBooks = [earlier, later].every(({ numbers }) => numbers.some(({ kind }) => kind === 'ISBN'));
  const numbers = later.numbers.filter(({ kind }) => !areBooks || kind !== 'ISSN');
  const [a, b] = [earlier.title, later.title];
  const shared = sharedOf(earlier.numbers, numbers);
  if (shared.length > 0) {
    if (shared.every(({ kind }) => kind === 'ISBN') && areOtherVolumes(earlier, later))
      return `its id is in use for "${a}", but this is "${b}", and no 001 tells whether they are the same`;
    // A cataloguer who starts from a copy of another record may leave one of its numbers in.
    const isLeftIn = shared.length === 1 && disagreeIn('system number', earlier, later);
    if (!isLeftIn || a === undefined || b === undefined || areTitlesAlike(a, b)) return undefined;
    return `its id is in use for "${a}", but this is "${b}", with the same ${shared[0]?.kind} and another system number`;
  }

  const kinds = kindsThatDisagree(earlier.numbers, numbers);
  if (a === undefined || b === undefined) {
    return kinds.length > 0
      ? `its id is in use for ${a ? `"${a}"` : 'a record'}, which has another ${kinds.join(' and ')}`
      : undefined;
  }
  const differs = `its id is in use for "${a}", but this is ${a === b ? 'another of that title' : `"${b}"`}`;
  if (kinds.length > 1 || (kinds.length === 1 && !isSameText(a, b)))
    return `${differs}, with another ${kinds.join(' and ')}`;
  if (kinds.length === 1) return undefined;
  if (!areTitlesAlike(a, b)) return differs;
  const isOtherAuthor = earlier.author && later.author && !areNamesAlike(earlier.author, later.author);
  return isOtherAuthor ? `${differs} by ${later.author}, not by ${earlier.author}` : undefined;
}

/** Each number once, though a record may have it in two spellings. */
function sharedOf(earlier: readonly StandardNumber[], later: readonly StandardNumber[]): StandardNumber[] {
  const shared = later.filter((number) => earlier.some((other) => isSame(number, other)));
  return [...new Map(shared.map((number) => [`${number.kind} ${number.scheme} ${number.value}`, number])).values()];
}

function isSame(a: StandardNumber, b: StandardNumber): boolean {
  return areComparable(a, b) && a.value === b.value && !(a.isFormer && b.isFormer);
}

function areComparable(a: StandardNumber, b: StandardNumber): boolean {
  return a.kind === b.kind && a.scheme === b.scheme;
}

/** It is known already that no number is the same. */
function kindsThatDisagree(earlier: readonly StandardNumber[], later: readonly StandardNumber[]): string[] {
  const current = earlier.filter(({ isFormer }) => !isFormer);
  const disputed = later.filter((number) => !number.isFormer && current.some((other) => areComparable(number, other)));
  return [...new Set(disputed.map(({ kind }) => kind))];
}

/** A 005 in the future is a mistake, and would otherwise block every correction until then. */
function isStale(later: MarcRecord, earlier: MarcRecord, now: Date): boolean {
  const [laterTime, earlierTime] = [changedAt(later), changedAt(earlier)];
  const horizon = new Date(now.getTime() + TIME_ZONES_MS).toISOString().replace(/\D/g, '');
  if (laterTime === undefined || earlierTime === undefined || earlierTime.slice(0, 14) > horizon) return false;
  // Some systems give only the day or the second, which is not older than a finer time within it.
  return laterTime < earlierTime.slice(0, laterTime.length);
}

function changedAt(record: MarcRecord): string | undefined {
  const time = controlValue(record, '005')?.trim() ?? '';
  return /^(19|2\d)\d\d(0[1-9]|1[0-2])[0-3]\d(\d{6}(\.\d+)?)?$/.test(time) ? time : undefined;
}
