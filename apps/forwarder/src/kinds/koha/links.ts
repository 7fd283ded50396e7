import { AGENCY } from '@accession/outgoing';
import { controlValue, isUnimarc, type MarcRecord } from '@accession/records';
import type { Notes } from '../../kind.ts';
import type { KohaApi } from './api.ts';
import { fingerprintOf, isStoredAs, ourIdsIn, type Suppression } from './fields.ts';
import type { KohaIndex, KohaRecord } from './koha-index.ts';

/** What we know of one of our records in Koha. */
export interface Link {
  readonly kohaId?: number;
  /** The fingerprints of the fields that we sent last. During an update, those of both versions. */
  readonly sent?: readonly string[];
  /** A create in doubt. If it has happened, the id is above `after`. Koha may be at work on it until `until`. */
  readonly creating?: { readonly after: number; readonly until: number } | undefined;
  /**
   * We are deleting, adopting or restoring the record. If none then carries our 035, the library's staff did not remove
   * it.
   */
  readonly mayBeAbsent?: boolean;
  /** An adopted record as it was. */
  readonly before?: MarcRecord | undefined;
  /** Set only if we suppressed the record, and not the library. */
  readonly suppression?: Suppression | undefined;
}

type Location =
  | ({ readonly is: 'found' } & KohaRecord)
  /** As far as we know, it was never there or we removed it. */
  | { readonly is: 'absent' }
  | { readonly is: 'deleted by staff' | 'replaced'; readonly reason: string }
  /** It is there, so making it again would double it, but someone must mend it first. */
  | { readonly is: 'unusable'; readonly reason: string };

/** Keeps the link of each record in the notes, by its outgoing id. */
export class Links {
  readonly #api: KohaApi;
  readonly #index: KohaIndex;
  readonly #notes: Notes;

  constructor(api: KohaApi, index: KohaIndex, notes: Notes) {
    this.#api = api;
    this.#index = index;
    this.#notes = notes;
  }

  async get(id: string): Promise<Link> {
    return (await this.#notes.get<Link>(`link ${id}`)) ?? {};
  }

  set(id: string, link: Link | undefined): Promise<void> {
    return this.#notes.set({ [`link ${id}`]: link });
  }

  /** Finds Koha's record that carries our 035. It looks where the link says, and then where the index says. */
  async locate(id: string, link: Link): Promise<Location> {
    const { kohaId, mayBeAbsent } = link;
    const linked = kohaId === undefined ? undefined : await this.#api.get(kohaId);
    if (kohaId !== undefined && linked && ourIdsIn(linked).includes(id)) return { is: 'found', kohaId, record: linked };
    // Another record under that id may mean that Koha's records have been numbered anew.
    if (linked && !mayBeAbsent) await this.#index.rebuild();

    const copies: KohaRecord[] = [];
    for (const other of await this.#index.withOutgoingId(id)) {
      const record = other === kohaId ? undefined : await this.#api.get(other);
      if (record && ourIdsIn(record).includes(id)) copies.push({ kohaId: other, record });
    }
    const [copy, second] = copies;
    const named = copies.map((one) => one.kohaId).join(', ');
    if (second)
      return { is: 'unusable', reason: `Koha's records ${named} all carry its 035: merge them, and use --retry` };
    if (copy) return { is: 'found', ...copy };
    if (kohaId === undefined || mayBeAbsent) return { is: 'absent' };
    if (!linked) return { is: 'deleted by staff', reason: deletedByStaff(kohaId) };
    const reason = `Koha's record ${kohaId} does not carry its 035, and was left alone`;
    if (!looksLikeOurs(id, link, linked)) return { is: 'replaced', reason };
    return { is: 'unusable', reason: `${reason}: add 035 $a (${AGENCY})${id} there, and use --retry` };
  }
}

/**
 * If the link has been lost, a 001 that is not ours shows an adoption. But not if we sent a 001, which Koha may be set
 * to replace.
 */
export function isAdopted(id: string, { before, sent = [] }: Link, copy: MarcRecord): boolean {
  if (before) return true;
  return controlValue(copy, '001') !== id && !sent.includes(fingerprintOf({ tag: '001', value: id }));
}

/**
 * Whether a record that lacks our 035 is ours all the same. An adopted one has the library's 001, so its title decides.
 */
function looksLikeOurs(id: string, { before, sent = [] }: Link, copy: MarcRecord): boolean {
  if (controlValue(copy, '001') === id) return true;
  if (ourIdsIn(copy).length > 0 || (before && isStoredAs(copy, before))) return false;
  const titleTag = isUnimarc(copy) ? '200' : '245';
  return copy.fields.some((field) => field.tag === titleTag && sent.includes(fingerprintOf(field)));
}

export function deletedByStaff(kohaId: number): string {
  return `its record ${kohaId} has been deleted in Koha`;
}
