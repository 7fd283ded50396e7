/*
 * Koha chooses a record's id, has no key that makes a create harmless to repeat, and replaces the whole record on an
 * update. So each of our records has a link in the notes, and what we are about to do is written there before we do it.
 * Whoever finds such a mark after a crash looks at Koha before going on. That makes any change safe to send again.
 */
import { AGENCY } from '@accession/outgoing';
import { controlValue, isUnimarc, type MarcRecord } from '@accession/records';
import { pause } from '@accession/service';
import { NotReached } from '../../http.ts';
import {
  type Answer,
  type Batch,
  type Change,
  type Connection,
  type Context,
  type Deletion,
  DestinationFault,
  type Write,
} from '../../kind.ts';
import { findAdoptee } from './adoption.ts';
import { type KohaApi, Unreadable, type Written } from './api.ts';
import {
  fingerprintOf,
  isStoredAs,
  merged,
  ourIdsIn,
  restored,
  type Suppression,
  suppressed,
  unsuppressed,
} from './fields.ts';
import type { KohaFile } from './koha-file.ts';
import { LateWrites } from './late-writes.ts';
import type { Copy, Survey } from './survey.ts';
import { recordIn } from './xml.ts';

/** What we know of one of our records in Koha. */
interface Link {
  readonly kohaId?: number;
  /** The fingerprints of the fields that we sent last. During an update, those of both versions. */
  readonly sent?: readonly string[];
  /** A create in doubt. If it has happened, the id is above `after`. Koha may be at work on it until `until`. */
  readonly creating?: { readonly after: number; readonly until: number } | undefined;
  /** We are deleting it, adopting it or giving it back. If no record carries our 035, that is not the doing of staff. */
  readonly mayBeAbsent?: boolean;
  /** An adopted record as it was. */
  readonly before?: MarcRecord | undefined;
  /** Only where it is we who have suppressed it. */
  readonly suppression?: Suppression | undefined;
}

type Whereabouts =
  | ({ readonly is: 'found' } & Copy)
  /** As far as we know, it was never there or we removed it. */
  | { readonly is: 'absent' }
  | { readonly is: 'deleted by staff' | 'replaced'; readonly reason: string }
  /** It is there, so making it again would double it, but someone must mend it first. */
  | { readonly is: 'unusable'; readonly reason: string };

/** A record that Koha fails on is tried this often. */
const TRIES = 2;
const LOOK_AGAIN_MS = 1000;

export class KohaConnection implements Connection {
  readonly #file: KohaFile;
  readonly #api: KohaApi;
  readonly #survey: Survey;
  readonly #context: Context;
  readonly #lateWrites: LateWrites;
  readonly #adoptedInDryRun = new Set<number>();

  constructor(file: KohaFile, api: KohaApi, survey: Survey, context: Context) {
    this.#file = file;
    this.#api = api;
    this.#survey = survey;
    this.#context = context;
    this.#lateWrites = new LateWrites(context, file.timeout);
  }

  send({ changes }: Pick<Batch, 'changes'>): Promise<Answer[]> {
    return this.#answerAll(changes);
  }

  /** It decides as `send` does, and leaves out only the writes. */
  preview(changes: readonly Change[]): Promise<Answer[]> {
    return this.#answerAll(changes);
  }

  async lacks(ids: readonly string[]): Promise<string[]> {
    const lacking: string[] = [];
    for (const id of ids) if ((await this.#survey.carrying(id)).length === 0) lacking.push(id);
    return lacking;
  }

  async #answerAll(changes: readonly Change[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (const change of changes) {
      answers.push(await this.#answer(change).catch(unknownIfUnreadable));
    }
    return answers;
  }

  async #answer(change: Change): Promise<Answer> {
    await this.#lateWrites.outwait(change);
    const link = await this.#settledLink(change.id);
    return change.action === 'delete' ? this.#remove(change, link) : this.#write(change, link);
  }

  async #write(change: Write, link: Link): Promise<Answer> {
    const place = await this.#locate(change.id, link);
    if (place.is === 'found') {
      const answer = await this.#update(change, link, place);
      // A create that was in doubt has turned out to be stored.
      const wasCreated = link.kohaId !== undefined && !link.suppression && !link.before && change.action === 'create';
      return answer.status === 'stored' && wasCreated ? { ...answer, action: 'create' } : answer;
    }
    if (place.is === 'unusable') return rejected(place.reason);
    if (place.is !== 'absent' && !this.#context.retry) return rejected(`${place.reason}; --retry makes it again`);

    const { adopt } = this.#file;
    const adoptee =
      adopt === undefined
        ? undefined
        : await findAdoptee(this.#api, this.#survey, adopt, change, this.#adoptedInDryRun);
    if (!adoptee) return this.#create(change);
    if ('reason' in adoptee) return rejected(adoptee.reason);
    if (this.#context.dryRun) this.#adoptedInDryRun.add(adoptee.kohaId);
    const isOursAlready = ourIdsIn(adoptee.record).includes(change.id);
    return this.#update(change, isOursAlready ? {} : { before: adoptee.record }, adoptee);
  }

  async #create(change: Write): Promise<Answer> {
    const { id } = change;
    if (this.#context.dryRun) return stored(undefined, 'create');
    const record = recordIn(change.body);
    const sent = record.fields.map(fingerprintOf);
    for (let tries = 1; ; tries++) {
      const after = this.#survey.highestId;
      await this.#setLink(id, { sent, creating: { after, until: Date.now() + this.#file.timeout } });
      const written = await this.#api.create(record).catch((error) => this.#afterLostCreate(error, id, sent, after));
      // Only where Koha has ended the request can we trust at once that the record is absent.
      const until = written.is === 'lost' ? Date.now() + this.#file.timeout : 0;
      const isInDoubt = written.is === 'lost' || written.is === 'failed';
      const given = written.is === 'done' ? written.kohaId : undefined;
      const kohaId = isInDoubt ? await this.#lookForCreate(id, { after, until }) : given;
      await this.#setLink(id, kohaId === undefined ? undefined : { kohaId, sent });
      if (kohaId !== undefined) {
        this.#survey.highestId = Math.max(after, kohaId);
        return stored(kohaId, 'create');
      }
      const reason = 'reason' in written ? written.reason : 'Koha answered 404';
      if (!isInDoubt || tries === TRIES)
        return written.is === 'lost' ? { status: 'unknown', reason } : rejected(reason);
    }
  }

  async #afterLostCreate(
    error: unknown,
    id: string,
    sent: readonly string[],
    after: number,
  ): Promise<{ is: 'lost'; reason: string }> {
    const creating = { after, until: Date.now() + this.#file.timeout };
    await this.#setLink(id, error instanceof NotReached ? undefined : { sent, creating });
    if (error instanceof NotReached || !(error instanceof DestinationFault)) throw error;
    return { is: 'lost', reason: error.message };
  }

  /** The link, once any create in doubt has been settled. */
  async #settledLink(id: string): Promise<Link> {
    const { creating, ...link } = (await this.#context.notes.get<Link>(`link ${id}`)) ?? {};
    if (!creating) return link;
    const kohaId = await this.#lookForCreate(id, this.#context.dryRun ? { ...creating, until: 0 } : creating);
    const settled = kohaId === undefined ? {} : { ...link, kohaId };
    await this.#setLink(id, settled);
    return settled;
  }

  async #lookForCreate(id: string, { after, until }: NonNullable<Link['creating']>): Promise<number | undefined> {
    // The clock may have been set back since.
    const end = performance.now() + Math.min(until - Date.now(), this.#file.timeout);
    for (;;) {
      const left = end - performance.now();
      const found = await this.#survey.search(id, Math.min(after, this.#survey.highestId));
      if (found || left <= 0) return found?.kohaId;
      await pause(Math.min(left, LOOK_AGAIN_MS), this.#context.signal);
    }
  }

  async #update(change: Write, link: Link, { kohaId, record: copy }: Copy): Promise<Answer> {
    const rules = { protect: this.#file.protect, sent: link.sent ?? [], isAdopted: isAdopted(change.id, link, copy) };
    const { record, sent } = merged(recordIn(change.body), unsuppressed(copy, link.suppression), rules);
    // Until the adoption has taken place, the record has no 035 of ours, and must not count as one that has lost it.
    const mayBeAbsent = !ourIdsIn(copy).includes(change.id);
    await this.#setLink(change.id, { ...link, kohaId, mayBeAbsent, sent: [...new Set([...rules.sent, ...sent])] });
    const written = await this.#replace(change, kohaId, record);
    if (written.is !== 'done') return rejected('reason' in written ? written.reason : deletedByStaff(kohaId));
    await this.#setLink(change.id, { kohaId, sent, before: link.before });
    return stored(kohaId, 'update');
  }

  async #remove(change: Deletion, link: Link): Promise<Answer> {
    const { id, isUndo } = change;
    const { deletes, protect } = this.#file;
    const before = isUndo ? link.before : undefined;
    if (deletes === 'leave' && !before) return stored(link.kohaId);
    const place = await this.#locate(id, link);
    if (place.is === 'absent' || place.is === 'deleted by staff') return stored(link.kohaId);
    if (place.is !== 'found') return rejected(place.reason);

    const { kohaId, record: copy } = place;
    let written: Written;
    if (before || (deletes === 'delete' && !isAdopted(id, link, copy))) {
      await this.#setLink(id, { ...link, kohaId, mayBeAbsent: true });
      const rules = { protect, sent: link.sent ?? [], isAdopted: true };
      const original = before && restored(before, unsuppressed(copy, link.suppression), rules);
      written = await (original ? this.#replace(change, kohaId, original) : this.#delete(change, kohaId));
      await this.#setLink(id, 'reason' in written ? { ...link, kohaId, mayBeAbsent: false } : undefined);
    } else {
      const hidden = suppressed(copy);
      if (!hidden) return stored(kohaId);
      await this.#setLink(id, { ...link, kohaId, mayBeAbsent: false, suppression: hidden.suppression });
      written = await this.#replace(change, kohaId, hidden.record);
      if ('reason' in written) await this.#setLink(id, link);
    }
    return 'reason' in written ? rejected(written.reason) : stored(kohaId);
  }

  /** Finds Koha's record that carries our 035, where the link or the survey says that it is. */
  async #locate(id: string, link: Link): Promise<Whereabouts> {
    const { kohaId, mayBeAbsent } = link;
    const linked = kohaId === undefined ? undefined : await this.#api.get(kohaId);
    if (kohaId !== undefined && linked && ourIdsIn(linked).includes(id)) return { is: 'found', kohaId, record: linked };
    // Another record under that id may mean that Koha's records have been numbered anew.
    if (linked && !mayBeAbsent) await this.#survey.beginAnew();

    const copies: Copy[] = [];
    for (const other of await this.#survey.carrying(id)) {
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

  #replace(change: Change, kohaId: number, record: MarcRecord): Promise<Written> {
    const hasWorked = (copy: MarcRecord | undefined): boolean => copy !== undefined && isStoredAs(copy, record);
    return this.#repeatIfFailed(change, kohaId, () => this.#api.replace(kohaId, record), hasWorked);
  }

  async #delete(change: Change, kohaId: number): Promise<Written> {
    const written = await this.#repeatIfFailed(
      change,
      kohaId,
      () => this.#api.delete(kohaId),
      (copy) => !copy,
    );
    if (written.is === 'done') await this.#survey.noteDeletion(kohaId);
    return written;
  }

  /** An update or a deletion may be repeated. Koha may report an error that came after its commit, so we look first. */
  async #repeatIfFailed(
    change: Change,
    kohaId: number,
    write: () => Promise<Written>,
    hasWorked: (copy: MarcRecord | undefined) => boolean,
  ): Promise<Written> {
    if (this.#context.dryRun) return { is: 'done', kohaId };
    for (let tries = 1; ; tries++) {
      const written = await this.#lateWrites.watch(change, write);
      if (written.is !== 'failed') return written;
      if (hasWorked(await this.#api.get(kohaId))) return { is: 'done', kohaId };
      if (tries === TRIES) return written;
    }
  }

  #setLink(id: string, link: Link | undefined): Promise<void> {
    return this.#context.notes.set({ [`link ${id}`]: link });
  }
}

/** Where the link has been lost, a 001 that is not ours tells it. Koha can be set to replace a 001 that we sent. */
function isAdopted(id: string, { before, sent = [] }: Link, copy: MarcRecord): boolean {
  if (before) return true;
  return controlValue(copy, '001') !== id && !sent.includes(fingerprintOf({ tag: '001', value: id }));
}

/** For a record without our 035. One that we adopted has the library's 001, so there the title that we sent tells it. */
function looksLikeOurs(id: string, { before, sent = [] }: Link, copy: MarcRecord): boolean {
  if (controlValue(copy, '001') === id) return true;
  if (ourIdsIn(copy).length > 0 || (before && isStoredAs(copy, before))) return false;
  const titleTag = isUnimarc(copy) ? '200' : '245';
  return copy.fields.some((field) => field.tag === titleTag && sent.includes(fingerprintOf(field)));
}

function stored(kohaId: number | undefined, action?: Change['action']): Answer {
  return { status: 'stored', remoteId: String(kohaId ?? ''), action };
}

function rejected(reason: string): Answer {
  return { status: 'rejected', reason };
}

function deletedByStaff(kohaId: number): string {
  return `its record ${kohaId} has been deleted in Koha`;
}

/** One record that Koha cannot read must not hold up the others, and may be readable at the next send. */
function unknownIfUnreadable(error: unknown): Answer {
  if (!(error instanceof Unreadable)) throw error;
  return { status: 'unknown', reason: error.message };
}
