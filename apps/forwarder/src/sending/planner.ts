import { hash } from 'node:crypto';
import type { Catalogue } from '@accession/catalogue';
import { type FeedChange, type JobStore, type Receipt, undoneBy } from '@accession/jobs';
import { outgoingId, outgoingRecord } from '@accession/outgoing';
import { controlValue, type Kind, kindInId, kindOf, type MarcRecord, recordFromText } from '@accession/records';
import type { Destination } from '../destination-file.ts';
import type { Change, Connection } from '../kind.ts';
import { readEntries } from '../preferring/entry.ts';
import type { NewestChanges } from './newest-changes.ts';
import type { BulkNotes } from './notes.ts';

/** What a record needs at the destination. */
export type Step =
  | { readonly does: 'send'; readonly change: Change; readonly draft: Draft; readonly last: Receipt | undefined }
  /** It cannot be made into what the destination takes. */
  | { readonly does: 'reject'; readonly reason: string; readonly draft: Draft; readonly last: Receipt | undefined }
  /** Its change makes no difference there, and only needs a receipt. */
  | { readonly does: 'confirm'; readonly draft: Draft; readonly last: Receipt };

/** A receipt before there is an answer. */
export type Draft = Pick<Receipt, 'id' | 'sentFor' | 'kind' | 'position' | 'job' | 'action' | 'digest'>;

export interface Stores {
  readonly jobs: JobStore;
  readonly catalogue: Pick<Catalogue, 'get' | 'find'>;
}

/** Whether the destination would get a record if it preferred no source, and the record before any rule. */
export interface Offer {
  readonly isOffered: boolean;
  readonly record: MarcRecord | undefined;
}

interface Placed {
  readonly change: FeedChange;
  /** The id to send it under, and the latest receipt for that id. A record that `prefer` leaves out has none. */
  readonly seat: string | undefined;
  readonly last: Receipt | undefined;
  /** The receipts of what is to be deleted if the record has gone, or has lost its seat. */
  readonly vacated: readonly Receipt[];
}

interface Version {
  readonly kind: Kind;
  /** Before the rules. */
  readonly held: MarcRecord;
  readonly record: MarcRecord;
  /** Why a rule could not be applied. */
  readonly fault?: string;
}

/** Leader/06, for a deleted record whose text has been pruned. */
const TYPES: Readonly<Record<Kind, string>> = {
  bibliographic: 'a',
  holdings: 'u',
  authority: 'z',
  classification: 'w',
  community: 'q',
};

/** Compares what the destination is to have of each changed record with what its receipt says that it has. */
export class Planner {
  /** How many records `writes` has met that the destination does not get. */
  leftOut = 0;
  readonly #stores: Stores;
  readonly #destination: Destination;
  readonly #newest: NewestChanges;
  readonly #seats: BulkNotes | undefined;
  readonly #signal: AbortSignal;
  readonly #undos = new Map<string, boolean>();

  /** `seats` are the notes of a destination that has or has had `prefer`. */
  constructor(
    stores: Stores,
    destination: Destination,
    newest: NewestChanges,
    seats: BulkNotes | undefined,
    signal: AbortSignal,
  ) {
    this.#seats = seats;
    this.#stores = stores;
    this.#destination = destination;
    this.#newest = newest;
    this.#signal = signal;
  }

  /** Of the records that it holds and is not to have: those deleted, of a source no longer listed, or skipped by a rule. */
  async *deletions(retry: boolean): AsyncIterable<Step> {
    for await (const page of this.#withReceipts({ onlyGone: !!this.#seats || !this.#destination.editor?.canSkip })) {
      for (const { change, vacated } of page) {
        for (const last of vacated) {
          if (last.action === 'delete' && last.position === change.position && !isOpen(last, retry)) continue;
          if (!this.#seats && !this.#isGone(change) && (await this.#versionOf(change)) !== 'left out') continue;
          const { id, sentFor, kind } = last;
          const draft = { id, sentFor, kind, position: change.position, job: change.job, action: 'delete' } as const;
          if (!last.isHeld && !(await this.#mayRestore(change, last))) yield { does: 'confirm', draft, last };
          else yield { does: 'send', change: await this.#deletionOf(change, last), draft, last };
        }
      }
    }
  }

  /** In order of position. */
  async *writes(retry: boolean, connection: Connection | undefined): AsyncIterable<Step> {
    for await (const page of this.#withReceipts({})) {
      const stored = page.flatMap(({ last }) => (last?.status === 'stored' && last.isHeld ? last.id : []));
      const lost = new Set(retry ? await connection?.lacks?.(stored) : []);
      for (const { change, seat, last } of page) {
        if (this.#isGone(change)) continue;
        const version = seat === undefined ? 'left out' : await this.#versionOf(change);
        if (version === 'left out') this.leftOut += 1;
        if (seat === undefined || typeof version === 'string') continue;
        const step = await this.#writeOf(change, seat, version, last);
        if (!last || last.digest !== step.draft.digest || isOpen(last, retry) || lost.has(last.id)) yield step;
        else if (last.position === change.position) continue;
        else yield last.status === 'stored' ? { does: 'confirm', draft: step.draft, last } : step;
      }
    }
  }

  /** The changes that have no settled receipt. It reads no text, so it counts also what a rule would skip. */
  async countUnsent(): Promise<number> {
    let count = 0;
    for await (const page of this.#withReceipts({ withTexts: false })) {
      for (const { change, seat, last, vacated } of page) {
        const isTaken = change.format === 'marc' && this.#destination.adapter.takes(kindInId(change.id));
        if (seat === undefined) count += vacated.filter(({ isHeld }) => isHeld).length;
        else if (this.#isGone(change)) count += Number(last?.isHeld ?? false);
        else if (isTaken && (last?.position !== change.position || last.status === 'unknown')) count += 1;
      }
    }
    return count;
  }

  /** Gives `undefined` for a change that has no bearing on any title. */
  async offerOf(change: FeedChange): Promise<Offer | undefined> {
    if (change.format !== 'marc') return undefined;
    const version = this.#isGone(change) ? 'left out' : await this.#versionOf(change);
    if (version === 'deleted since') return undefined;
    if (version !== 'left out') return { isOffered: true, record: version.held };
    const text = change.before ?? change.after;
    return { isOffered: false, record: text ? marcIn(change, text) : undefined };
  }

  #isGone({ status, source }: FeedChange): boolean {
    return status === 'deleted' || !this.#destination.hasSource(source);
  }

  async *#withReceipts(choice: Parameters<NewestChanges['pages']>[0]): AsyncIterable<Placed[]> {
    for await (const page of this.#newest.pages(choice)) {
      this.#signal.throwIfAborted();
      const entries = this.#seats && (await readEntries(this.#seats, page.map(outgoingId)));
      const places = page.map((change) => {
        const id = outgoingId(change);
        const entry = entries?.get(id);
        // Its own id may be another record's seat, so nothing is deleted for a change that has not been seated.
        if (entry?.seatedAt !== change.position) return { change, seat: id, vacates: entries ? [] : [id] };
        return { change, seat: entry.preferred ? undefined : entry.seat, vacates: entry.vacates ?? [] };
      });
      const ids = new Set(places.flatMap(({ seat, vacates }) => (seat ? [seat, ...vacates] : vacates)));
      const receipts = await this.#stores.jobs.receipts.latest(this.#destination.key, [...ids]);
      yield places.map(({ change, seat, vacates }) => ({
        change,
        seat,
        last: receipts.get(seat ?? ''),
        vacated: vacates.flatMap((id) => receipts.get(id) ?? []),
      }));
    }
  }

  async #versionOf(change: FeedChange): Promise<Version | 'left out' | 'deleted since'> {
    const { adapter, editor } = this.#destination;
    if (change.format !== 'marc') return 'left out';
    // Only a version that has been replaced meanwhile is pruned, but for those that format 1 pruned.
    const text = change.after ?? (await this.#stores.catalogue.get(change.source, [change]))[0];
    if (!text) return 'deleted since';
    const record = marcIn(change, text);
    const kind = kindOf(record);
    if (!adapter.takes(kind)) return 'left out';
    const edited = editor?.edit(record) ?? { kind: 'edited', record };
    if (edited.kind === 'edited') return { kind, held: record, record: edited.record };
    return edited.kind === 'skipped' ? 'left out' : { kind, held: record, record, fault: edited.reason };
  }

  async #writeOf(
    change: FeedChange,
    id: string,
    { kind, record, fault }: Version,
    last: Receipt | undefined,
  ): Promise<Step> {
    const { source, position, job } = change;
    const sentFor = id === outgoingId(change) ? undefined : outgoingId(change);
    const vendorNumber = controlValue(record, '001');
    const outgoing = {
      id,
      source,
      kind,
      vendorNumber,
      record: await this.#outgoing(change, record, id),
    };
    const rendered = fault === undefined ? this.#destination.adapter.render(outgoing) : { reason: fault };
    const action = (last?.status === 'unknown' ? last.previous : last)?.isHeld ? 'update' : 'create';
    const digest = hash('sha256', 'body' in rendered ? rendered.body : rendered.reason, 'base64url').slice(0, 22);
    const draft = { id, sentFor, kind, position, job, action, digest } as const;
    if ('reason' in rendered) return { does: 'reject', reason: rendered.reason, draft, last };
    return { does: 'send', change: { id, source, kind, vendorNumber, action, body: rendered.body }, draft, last };
  }

  async #deletionOf(change: FeedChange, { id, kind }: Receipt): Promise<Change> {
    const text = change.after ?? change.before;
    const last = text ? marcIn(change, text) : { leader: `00000n${TYPES[kind]}  a2200000   4500`, fields: [] };
    // Rules may hide fields from the destination, and a deleted record must not show them after all.
    const edited = this.#destination.editor?.edit(last) ?? { kind: 'edited', record: last };
    const fields = edited.kind === 'edited' ? edited.record.fields : last.fields.filter(({ tag }) => tag < '005');
    const leader = `${last.leader.slice(0, 5)}d${last.leader.slice(6)}`;
    const record = await this.#outgoing(change, { leader, fields }, id);
    const isUndo = change.status === 'deleted' && (await this.#isUndo(change.job));
    return { id, source: change.source, kind, record, action: 'delete', isUndo };
  }

  /** The 004 of a holdings record names its title's seat. */
  async #outgoing(change: FeedChange, held: MarcRecord, id: string): Promise<MarcRecord> {
    const record = await outgoingRecord(this.#stores.catalogue, change, held, id);
    const title = kindOf(record) === 'holdings' ? controlValue(record, '004') : undefined;
    const seat = title && this.#seats && (await readEntries(this.#seats, [title])).get(title)?.seats[0];
    if (!seat) return record;
    return {
      ...record,
      fields: record.fields.map((field) => (field.tag === '004' ? { tag: '004', value: seat } : field)),
    };
  }

  async #mayRestore({ status, job }: FeedChange, last: Receipt): Promise<boolean> {
    const { restoresOnUndo = false } = this.#destination.adapter;
    return restoresOnUndo && last.action === 'delete' && status === 'deleted' && (await this.#isUndo(job));
  }

  async #isUndo(job: string): Promise<boolean> {
    const isUndo = this.#undos.get(job) ?? undoneBy(await this.#stores.jobs.get(job)) !== null;
    this.#undos.set(job, isUndo);
    return isUndo;
  }
}

/** Whether the receipt asks for another try although nothing has changed. */
function isOpen({ status }: Receipt, retry: boolean): boolean {
  return status === 'unknown' || (retry && status === 'rejected');
}

function marcIn({ id }: FeedChange, text: string): MarcRecord {
  return recordFromText({ format: 'marc', id }, text).data as MarcRecord;
}
