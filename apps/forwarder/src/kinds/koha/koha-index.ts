/*
 * Koha cannot be asked for a record by its 035, so we read all its records once, and note which of them carry our 035s
 * and which could be adopted. Each later send reads only the records that have been made since. That also finds what we
 * created ourselves and have forgotten, as after the job store was restored from a backup.
 *
 * The notes only say where to look: a record is read again, and checked, before anything is done to it.
 */
import { controlValue, type MarcRecord, namesIn } from '@accession/records';
import { type Context, DestinationFault } from '../../kind.ts';
import { type KohaApi, Unreadable } from './api.ts';
import { kohaIdIn, ourIdsIn } from './fields.ts';

interface State {
  /** Rises with each rebuild. Entries of an earlier round no longer count. */
  readonly round: number;
  /** Koha's records up to this id have been read. */
  readonly reached: number;
  readonly adopt: string | undefined;
}

interface IndexEntry {
  readonly round: number;
  readonly kohaIds: readonly number[];
}

export interface KohaRecord {
  readonly kohaId: number;
  readonly record: MarcRecord;
}

/** Keeps a note small. Two records with one value already make it ambiguous. */
const MOST_IDS_IN_ENTRY = 20;

export class KohaIndex {
  /** The highest id that Koha is known to have given. A new record gets a higher one. */
  highestId: number;
  readonly #api: KohaApi;
  readonly #context: Context;
  #state: State;
  #hasRebuilt = false;

  static async open(api: KohaApi, adopt: string | undefined, context: Context): Promise<KohaIndex> {
    const known = await context.notes.get<State>('index');
    const highestId = await api.highestId();
    const index = new KohaIndex(api, context, { round: 0, reached: 0, ...known, adopt }, highestId);
    // A Koha that has lost its newest records may have been restored.
    const isValid = known && known.reached <= highestId && (adopt === undefined || adopt === known.adopt);
    if (!isValid || context.retry) await index.rebuild();
    else await index.#readNewRecords();
    return index;
  }

  private constructor(api: KohaApi, context: Context, state: State, highestId: number) {
    this.#api = api;
    this.#context = context;
    this.#state = state;
    this.highestId = highestId;
  }

  /** Reads all of Koha again, unless this send has done so. */
  async rebuild(): Promise<void> {
    if (this.#hasRebuilt) return;
    this.#hasRebuilt = true;
    await this.#save({ round: this.#state.round + 1, reached: 0 });
    await this.#readNewRecords();
  }

  /** The records that carried this outgoing id. */
  withOutgoingId(id: string): Promise<readonly number[]> {
    return this.#idsUnder(`carries ${id}`);
  }

  /** The library's records that had this value in the field of `adopt`. */
  withAdoptValue(value: string): Promise<readonly number[]> {
    return this.#idsUnder(`has ${value}`);
  }

  /** Looks in Koha itself for a record that carries the outgoing id, among those after `after`. */
  async search(id: string, after: number): Promise<KohaRecord | undefined> {
    for await (const { copies } of this.#pages(after, { skipsUnreadable: false })) {
      const found = copies.find(({ record }) => ourIdsIn(record).includes(id));
      if (found) return found;
    }
    return undefined;
  }

  /** Keeps our own deletion of Koha's newest record from looking like a restore. */
  async noteDeletion(kohaId: number): Promise<void> {
    if (kohaId < this.#state.reached) return;
    await this.#save({ reached: Math.min(this.#state.reached, await this.#api.highestId()) });
  }

  async #readNewRecords(): Promise<void> {
    if (this.#state.reached >= this.highestId) return;
    const { name, logger, notes } = this.#context;
    for await (const { copies, last } of this.#pages(this.#state.reached, { skipsUnreadable: true })) {
      const entries: Record<string, IndexEntry> = {};
      for (const { kohaId, record } of copies) {
        for (const note of this.#entryNamesFor(record)) {
          const known = entries[note]?.kohaIds ?? (await this.#idsUnder(note));
          const kohaIds = [...new Set([...known, kohaId])].slice(0, MOST_IDS_IN_ENTRY);
          if (note.startsWith('carries') && kohaIds.length === 2 && known.length === 1) {
            logger.warn(`each of the records ${kohaIds.join(' and ')} of ${name} ${note} in 035: merge them`);
          }
          entries[note] = { round: this.#state.round, kohaIds };
        }
      }
      await notes.set(entries);
      await this.#save({ reached: last });
      logger.debug(`read the records of ${name} up to ${last} of ${this.highestId}`);
      if (last >= this.highestId) return;
    }
  }

  #entryNamesFor(record: MarcRecord): string[] {
    const { adopt } = this.#state;
    const ids = ourIdsIn(record);
    const isMadeByUs = ids.includes(controlValue(record, '001') ?? '');
    const values = adopt === undefined || isMadeByUs ? [] : namesIn(record, adopt);
    return [...ids.map((id) => `carries ${id}`), ...values.map((value) => `has ${value}`)];
  }

  async *#pages(
    start: number,
    rule: { skipsUnreadable: boolean },
  ): AsyncIterable<{ copies: KohaRecord[]; last: number }> {
    for (let after = start; ; ) {
      const records = await this.#api.recordsAfter(after);
      if (records?.length === 0) return;
      const listed = records?.map((record) => ({ kohaId: kohaIdIn(record), record }));
      // Without 999 $c, a page of MARC does not say which record is which.
      const isNumbered = listed?.every(({ kohaId }, at) => kohaId > (listed[at - 1]?.kohaId ?? after));
      const ids = listed && isNumbered ? listed.map(({ kohaId }) => kohaId) : await this.#api.idsAfter(after);
      if (ids.length === 0) return;
      if (Math.min(...ids) <= after)
        throw new DestinationFault('Koha does not list its records by id as it was asked to');
      after = Math.max(...ids);
      yield { copies: listed && isNumbered ? listed : await this.#oneByOne(ids, rule.skipsUnreadable), last: after };
    }
  }

  async #oneByOne(ids: readonly number[], skipsUnreadable: boolean): Promise<KohaRecord[]> {
    const copies: KohaRecord[] = [];
    const faults: Unreadable[] = [];
    for (const kohaId of ids) {
      const record = await this.#api.get(kohaId).catch((error) => {
        if (!(error instanceof Unreadable && skipsUnreadable)) throw error;
        faults.push(error);
      });
      if (record) copies.push({ kohaId, record });
    }
    // Where no record of several can be read, it is Koha that is broken.
    if (faults.length > 1 && copies.length === 0) throw faults[0];
    for (const { message } of faults) this.#context.logger.warn(message);
    return copies;
  }

  async #idsUnder(note: string): Promise<readonly number[]> {
    const entry = await this.#context.notes.get<IndexEntry>(note);
    return entry?.round === this.#state.round ? entry.kohaIds : [];
  }

  async #save(changed: Partial<State>): Promise<void> {
    this.#state = { ...this.#state, ...changed };
    await this.#context.notes.set({ index: this.#state });
  }
}
