/*
 * Decides what each change does in Koha: create, adopt, update, suppress, delete or restore.
 *
 * Koha chooses a record's id, cannot tell that a create has been sent twice, and replaces the whole record on an
 * update. So each of our records has a link in the notes (`links.ts`), and what we are about to do is written there
 * before we do it. A send that finds such a link after a crash looks at Koha before it goes on. That makes any change
 * safe to send again. The writes themselves are in `creates.ts` and `overwrites.ts`.
 */
import type { MarcRecord } from '@accession/records';
import type { Answer, Batch, Change, Connection, Context, Deletion, Write } from '../../kind.ts';
import { findRecordToAdopt } from './adoption.ts';
import { type KohaApi, Unreadable, type Written } from './api.ts';
import { Creates } from './creates.ts';
import { merged, ourIdsIn, restored, suppressed, unsuppressed } from './fields.ts';
import type { KohaFile } from './koha-file.ts';
import type { KohaIndex, KohaRecord } from './koha-index.ts';
import { deletedByStaff, isAdopted, type Link, Links } from './links.ts';
import { Overwrites } from './overwrites.ts';
import { recordIn } from './xml.ts';

export class KohaConnection implements Connection {
  readonly #file: KohaFile;
  readonly #api: KohaApi;
  readonly #index: KohaIndex;
  readonly #context: Context;
  readonly #links: Links;
  readonly #creates: Creates;
  readonly #overwrites: Overwrites;
  readonly #adoptedInDryRun = new Set<number>();

  constructor(file: KohaFile, api: KohaApi, index: KohaIndex, context: Context) {
    this.#file = file;
    this.#api = api;
    this.#index = index;
    this.#context = context;
    this.#links = new Links(api, index, context.notes);
    this.#creates = new Creates(api, index, this.#links, context, file.timeout);
    this.#overwrites = new Overwrites(api, index, context, file.timeout);
  }

  send({ changes }: Pick<Batch, 'changes'>): Promise<Answer[]> {
    return this.#answerAll(changes);
  }

  /** Decides as `send` does. Each write is left out where it would be made, since the context says `dryRun`. */
  preview(changes: readonly Change[]): Promise<Answer[]> {
    return this.#answerAll(changes);
  }

  async lacks(ids: readonly string[]): Promise<string[]> {
    const lacking: string[] = [];
    for (const id of ids) if ((await this.#index.withOutgoingId(id)).length === 0) lacking.push(id);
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
    await this.#overwrites.waitOutUnanswered(change);
    const link = await this.#creates.settle(change.id);
    return change.action === 'delete' ? this.#remove(change, link) : this.#write(change, link);
  }

  async #write(change: Write, link: Link): Promise<Answer> {
    const place = await this.#links.locate(change.id, link);
    if (place.is === 'found') {
      const answer = await this.#update(change, link, place);
      // A create that was in doubt has turned out to be stored.
      const wasCreated = link.kohaId !== undefined && !link.suppression && !link.before && change.action === 'create';
      return answer.status === 'stored' && wasCreated ? { ...answer, action: 'create' } : answer;
    }
    if (place.is === 'unusable') return rejected(place.reason);
    if (place.is !== 'absent' && !this.#context.retry) return rejected(`${place.reason}; --retry makes it again`);

    const { adopt } = this.#file;
    const toAdopt =
      adopt === undefined
        ? undefined
        : await findRecordToAdopt(this.#api, this.#index, adopt, change, this.#adoptedInDryRun);
    if (!toAdopt) return this.#create(change);
    if ('reason' in toAdopt) return rejected(toAdopt.reason);
    if (this.#context.dryRun) this.#adoptedInDryRun.add(toAdopt.kohaId);
    const isOursAlready = ourIdsIn(toAdopt.record).includes(change.id);
    return this.#update(change, isOursAlready ? {} : { before: toAdopt.record }, toAdopt);
  }

  async #create(change: Write): Promise<Answer> {
    if (this.#context.dryRun) return stored(undefined, 'create');
    const created = await this.#creates.create(change.id, recordIn(change.body));
    return typeof created === 'number' ? stored(created, 'create') : created;
  }

  async #update(change: Write, link: Link, { kohaId, record: copy }: KohaRecord): Promise<Answer> {
    const rules = { protect: this.#file.protect, sent: link.sent ?? [], isAdopted: isAdopted(change.id, link, copy) };
    const { record, sent } = merged(recordIn(change.body), unsuppressed(copy, link.suppression), rules);
    // Until the adoption has taken place, the record has no 035 of ours, and must not count as one that has lost it.
    const mayBeAbsent = !ourIdsIn(copy).includes(change.id);
    await this.#links.set(change.id, { ...link, kohaId, mayBeAbsent, sent: [...new Set([...rules.sent, ...sent])] });
    const written = await this.#overwrites.replace(change, kohaId, record);
    if (written.is !== 'done') return rejected('reason' in written ? written.reason : deletedByStaff(kohaId));
    await this.#links.set(change.id, { kohaId, sent, before: link.before });
    return stored(kohaId, 'update');
  }

  async #remove(change: Deletion, link: Link): Promise<Answer> {
    const { id, isUndo } = change;
    const { deletes } = this.#file;
    const before = isUndo ? link.before : undefined;
    if (deletes === 'leave' && !before) return stored(link.kohaId);
    const place = await this.#links.locate(id, link);
    if (place.is === 'absent' || place.is === 'deleted by staff') return stored(link.kohaId);
    if (place.is !== 'found') return rejected(place.reason);

    const mayDelete = deletes === 'delete' && !isAdopted(id, link, place.record);
    const written = await (before || mayDelete
      ? this.#restoreOrDelete(change, link, place, before)
      : this.#suppress(change, link, place));
    return 'reason' in written ? rejected(written.reason) : stored(place.kohaId);
  }

  /** Either way, Koha has no record with our 035 afterwards. `before` is the text to put back into an adopted record. */
  async #restoreOrDelete(
    change: Deletion,
    link: Link,
    { kohaId, record: copy }: KohaRecord,
    before: MarcRecord | undefined,
  ): Promise<Written> {
    await this.#links.set(change.id, { ...link, kohaId, mayBeAbsent: true });
    const rules = { protect: this.#file.protect, sent: link.sent ?? [], isAdopted: true };
    const original = before && restored(before, unsuppressed(copy, link.suppression), rules);
    const written = await (original
      ? this.#overwrites.replace(change, kohaId, original)
      : this.#overwrites.delete(change, kohaId));
    await this.#links.set(change.id, 'reason' in written ? { ...link, kohaId, mayBeAbsent: false } : undefined);
    return written;
  }

  async #suppress(change: Deletion, link: Link, { kohaId, record: copy }: KohaRecord): Promise<Written> {
    const hidden = suppressed(copy);
    if (!hidden) return { is: 'done', kohaId };
    await this.#links.set(change.id, { ...link, kohaId, mayBeAbsent: false, suppression: hidden.suppression });
    const written = await this.#overwrites.replace(change, kohaId, hidden.record);
    if ('reason' in written) await this.#links.set(change.id, link);
    return written;
  }
}

function stored(kohaId: number | undefined, action?: Change['action']): Answer {
  return { status: 'stored', remoteId: String(kohaId ?? ''), action };
}

function rejected(reason: string): Answer {
  return { status: 'rejected', reason };
}

/** One record that Koha cannot read must not hold up the others, and may be readable at the next send. */
function unknownIfUnreadable(error: unknown): Answer {
  if (!(error instanceof Unreadable)) throw error;
  return { status: 'unknown', reason: error.message };
}
