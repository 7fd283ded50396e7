/*
 * Turns the newest changes into steps. For each record it makes the text that the destination is to have, and compares
 * the hash of that text with the one in the record's last receipt. Only a difference is sent. It writes nothing, so a
 * send can run `deletions` twice: once to count them, and once to carry them out.
 */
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
export interface Candidate {
  readonly isCandidate: boolean;
  readonly record: MarcRecord | undefined;
}

interface ChangeWithReceipts {
  readonly change: FeedChange;
  /** The id to send it under, and the latest receipt for that id. A record that `prefer` leaves out has none. */
  readonly titleId: string | undefined;
  readonly last: Receipt | undefined;
  /** The receipts of what is to be deleted if the record has gone, or if its title has moved to another id. */
  readonly toDelete: readonly Receipt[];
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

/** One planner serves one send, or one count of what is unsent. */
export class Planner {
  /** How many records `writes` has met that the destination does not get. */
  leftOut = 0;
  readonly #stores: Stores;
  readonly #destination: Destination;
  readonly #newest: NewestChanges;
  readonly #preferNotes: BulkNotes | undefined;
  readonly #signal: AbortSignal;
  readonly #isUndoByJob = new Map<string, boolean>();

  /** `preferNotes` are given for a destination that has `prefer`, or has had it. */
  constructor(
    stores: Stores,
    destination: Destination,
    newest: NewestChanges,
    preferNotes: BulkNotes | undefined,
    signal: AbortSignal,
  ) {
    this.#preferNotes = preferNotes;
    this.#stores = stores;
    this.#destination = destination;
    this.#newest = newest;
    this.#signal = signal;
  }

  /**
   * The steps for records that the destination holds and must lose: deleted, of a source no longer listed, or skipped
   * by a rule.
   */
  async *deletions(retry: boolean): AsyncIterable<Step> {
    for await (const page of this.#withReceipts({
      onlyGone: !!this.#preferNotes || !this.#destination.editor?.canSkip,
    })) {
      for (const { change, toDelete } of page) {
        for (const last of toDelete) {
          if (last.action === 'delete' && last.position === change.position && !needsAnotherTry(last, retry)) continue;
          if (!this.#preferNotes && !this.#isGone(change) && (await this.#versionOf(change)) !== 'left out') continue;
          const { id, sentFor, kind } = last;
          const draft = { id, sentFor, kind, position: change.position, job: change.job, action: 'delete' } as const;
          if (!last.isHeld && !(await this.#mayRestore(change, last))) yield { does: 'confirm', draft, last };
          else yield { does: 'send', change: await this.#deletionOf(change, last), draft, last };
        }
      }
    }
  }

  /** The steps for new and changed records, in the feed's order. */
  async *writes(retry: boolean, connection: Connection | undefined): AsyncIterable<Step> {
    for await (const page of this.#withReceipts({})) {
      const stored = page.flatMap(({ last }) => (last?.status === 'stored' && last.isHeld ? last.id : []));
      const lost = new Set(retry ? await connection?.lacks?.(stored) : []);
      for (const { change, titleId, last } of page) {
        if (this.#isGone(change)) continue;
        const version = titleId === undefined ? 'left out' : await this.#versionOf(change);
        if (version === 'left out') this.leftOut += 1;
        if (titleId === undefined || typeof version === 'string') continue;
        const step = await this.#writeOf(change, titleId, version, last);
        if (!last || last.digest !== step.draft.digest || needsAnotherTry(last, retry) || lost.has(last.id)) yield step;
        else if (last.position === change.position) continue;
        else yield last.status === 'stored' ? { does: 'confirm', draft: step.draft, last } : step;
      }
    }
  }

  /** Counts the changes that have had no answer. It reads no text, so it also counts what a rule would skip. */
  async countUnsent(): Promise<number> {
    let count = 0;
    for await (const page of this.#withReceipts({ withTexts: false })) {
      for (const { change, titleId, last, toDelete } of page) {
        const isTaken = change.format === 'marc' && this.#destination.adapter.takes(kindInId(change.id));
        if (titleId === undefined) count += toDelete.filter(({ isHeld }) => isHeld).length;
        else if (this.#isGone(change)) count += Number(last?.isHeld ?? false);
        else if (isTaken && (last?.position !== change.position || last.status === 'unknown')) count += 1;
      }
    }
    return count;
  }

  /** Gives `undefined` for a change that has no bearing on any title. */
  async candidateOf(change: FeedChange): Promise<Candidate | undefined> {
    if (change.format !== 'marc') return undefined;
    const version = this.#isGone(change) ? 'left out' : await this.#versionOf(change);
    if (version === 'deleted since') return undefined;
    if (version !== 'left out') return { isCandidate: true, record: version.held };
    const text = change.before ?? change.after;
    return { isCandidate: false, record: text ? marcIn(change, text) : undefined };
  }

  #isGone({ status, source }: FeedChange): boolean {
    return status === 'deleted' || !this.#destination.hasSource(source);
  }

  async *#withReceipts(choice: Parameters<NewestChanges['pages']>[0]): AsyncIterable<ChangeWithReceipts[]> {
    for await (const page of this.#newest.pages(choice)) {
      this.#signal.throwIfAborted();
      const entries = this.#preferNotes && (await readEntries(this.#preferNotes, page.map(outgoingId)));
      const places = page.map((change) => {
        const id = outgoingId(change);
        const entry = entries?.get(id);
        // Under `prefer`, the record's own id may belong to another record by now. So nothing is deleted until its
        // entry is decided.
        if (entry?.decidedAt !== change.position) return { change, titleId: id, idsToDelete: entries ? [] : [id] };
        return { change, titleId: entry.preferred ? undefined : entry.titleId, idsToDelete: entry.idsToDelete ?? [] };
      });
      const ids = new Set(
        places.flatMap(({ titleId, idsToDelete }) => (titleId ? [titleId, ...idsToDelete] : idsToDelete)),
      );
      const receipts = await this.#stores.jobs.receipts.latest(this.#destination.key, [...ids]);
      yield places.map(({ change, titleId, idsToDelete }) => ({
        change,
        titleId,
        last: receipts.get(titleId ?? ''),
        toDelete: idsToDelete.flatMap((id) => receipts.get(id) ?? []),
      }));
    }
  }

  async #versionOf(change: FeedChange): Promise<Version | 'left out' | 'deleted since'> {
    const { adapter, editor } = this.#destination;
    if (change.format !== 'marc') return 'left out';
    // A change lacks its text if it was replaced and pruned meanwhile, or if format 1 pruned even the current version.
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

  /**
   * The record as it is sent. Under `prefer`, the 004 of a holdings record must name the id that its title has there.
   */
  async #outgoing(change: FeedChange, held: MarcRecord, id: string): Promise<MarcRecord> {
    const record = await outgoingRecord(this.#stores.catalogue, change, held, id);
    const title = kindOf(record) === 'holdings' ? controlValue(record, '004') : undefined;
    const titleId =
      title && this.#preferNotes && (await readEntries(this.#preferNotes, [title])).get(title)?.titleIds[0];
    if (!titleId) return record;
    return {
      ...record,
      fields: record.fields.map((field) => (field.tag === '004' ? { tag: '004', value: titleId } : field)),
    };
  }

  async #mayRestore({ status, job }: FeedChange, last: Receipt): Promise<boolean> {
    const { restoresOnUndo = false } = this.#destination.adapter;
    return restoresOnUndo && last.action === 'delete' && status === 'deleted' && (await this.#isUndo(job));
  }

  async #isUndo(job: string): Promise<boolean> {
    const isUndo = this.#isUndoByJob.get(job) ?? undoneBy(await this.#stores.jobs.get(job)) !== null;
    this.#isUndoByJob.set(job, isUndo);
    return isUndo;
  }
}

/** Whether the receipt asks for another try although nothing has changed. */
function needsAnotherTry({ status }: Receipt, retry: boolean): boolean {
  return status === 'unknown' || (retry && status === 'rejected');
}

function marcIn({ id }: FeedChange, text: string): MarcRecord {
  return recordFromText({ format: 'marc', id }, text).data as MarcRecord;
}
