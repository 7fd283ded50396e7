import { hash } from 'node:crypto';
import { MOST_SHARING } from '@accession/records';
import { type AnyBulkWriteOperation, type Collection, MongoBulkWriteError } from 'mongodb';
import type { LedgerRow } from '../model/outcome.ts';
import {
  decodeUnedited,
  encodeUnedited,
  type KeyLookup,
  type UneditedStore,
  type UneditedTexts,
  uneditedSavedBy,
} from '../unedited.ts';
import { type Connection, isDuplicateKey } from './connection.ts';
import type { Packed, RowPacker } from './packed-rows.ts';

const UNEDITED = 'unedited';
const PAGE = 1000;

/**
 * When a record's texts are deleted, its document stays with only a step, so that a late write cannot bring them back.
 */
interface UneditedDocument {
  /** Hashes of its source and of its id. */
  readonly _id: string;
  readonly step: number;
  readonly texts?: Packed;
  /** Only a withheld record has these: its id, and a hash of each of its keys. */
  readonly id?: string;
  readonly keys?: readonly string[];
}

export class MongoUnedited implements UneditedStore {
  readonly #connection: Connection;
  readonly #unedited: Collection<UneditedDocument>;
  readonly #packer: RowPacker;

  constructor(connection: Connection, packer: RowPacker) {
    this.#connection = connection;
    this.#unedited = connection.collection(UNEDITED);
    this.#packer = packer;
  }

  makeIndexes(): Promise<void> {
    return this.#connection.index(UNEDITED, { keys: 1 }, { sparse: true });
  }

  async mayHold(source: string): Promise<boolean> {
    return (await this.#find({ _id: rangeOf(source) }, { limit: 1, projection: { _id: 1 } })).length > 0;
  }

  async get(source: string, ids: readonly string[]): Promise<Map<string, UneditedTexts>> {
    const wanted = new Map(ids.map((id) => [idOf(source, id), id]));
    const found = new Map<string, UneditedTexts>();
    for (const { _id, texts } of ids.length > 0 ? await this.#find({ _id: { $in: [...wanted.keys()] } }) : []) {
      if (texts) found.set(wanted.get(_id) ?? '', decodeUnedited(await this.#packer.read(texts)));
    }
    return found;
  }

  async findWithheld(source: string, lookups: readonly KeyLookup[]): Promise<string[][]> {
    const wanted = lookups.map(({ by, key }) => idOf(source, `${by} ${key}`));
    const [options, limit] = [{ projection: { texts: 0 } }, wanted.length * MOST_SHARING + 1];
    const found = wanted.length > 0 ? await this.#find({ keys: { $in: wanted } }, { ...options, limit }) : [];
    const ids: string[][] = [];
    for (const [index, key] of wanted.entries()) {
      const most = lookups[index]?.by === 'number' ? MOST_SHARING : Number.MAX_SAFE_INTEGER - 1;
      // The answer was cut at its limit, because very many records share some number. So each key is asked for alone.
      const own =
        found.length < limit
          ? found.filter(({ keys }) => keys?.includes(key))
          : await this.#find({ keys: key }, { ...options, limit: most + 1 });
      ids.push(own.length > most ? [] : own.flatMap(({ id = [] }) => id));
    }
    return ids;
  }

  async *withheld(source: string): AsyncIterable<string> {
    const options = { sort: { _id: 1 }, limit: PAGE, projection: { id: 1 } } as const;
    for (let range = rangeOf(source); ; ) {
      const page = await this.#find({ _id: range, id: { $exists: true } }, options);
      yield* page.flatMap(({ id = [] }) => id);
      if (page.length < PAGE) return;
      range = { ...range, $gt: page.at(-1)?._id ?? '' };
    }
  }

  /**
   * This runs just before the write that commits the chunk. After a crash in between, whoever settles the plan runs it
   * again. A document that has a later step is left alone, in case this importer was frozen and has lost its lease.
   */
  async write(source: string, step: number, rows: readonly LedgerRow[]): Promise<void> {
    const writes: AnyBulkWriteOperation<UneditedDocument>[] = [];
    for (const [id, unedited] of uneditedSavedBy(rows)) {
      const _id = idOf(source, id);
      const texts = unedited && (await this.#packer.pack(`${UNEDITED} ${_id}`, encodeUnedited(unedited)));
      const { match, oai, numbers = [] } = unedited?.withheld?.keys ?? {};
      const others = [...(oai === undefined ? [] : [`oai ${oai}`]), ...numbers.map((number) => `number ${number}`)];
      const keys = [`match ${match}`, ...others].map((key) => idOf(source, key));
      const replacement = { step, texts, ...(unedited?.withheld && { id, keys }) };
      writes.push({ replaceOne: { filter: { _id, step: { $lte: step } }, replacement, upsert: true } });
    }
    if (writes.length === 0) return;
    await this.#connection
      .retryWhileAway(() => this.#unedited.bulkWrite(writes, { ordered: false }))
      .catch(ignoreNewerStep);
  }

  #find(filter: object, options: object = {}): Promise<UneditedDocument[]> {
    return this.#connection.retryWhileAway(() => this.#unedited.find(filter, options).toArray());
  }
}

function ignoreNewerStep(error: unknown): void {
  const isOvertaken =
    error instanceof MongoBulkWriteError &&
    isDuplicateKey(error) &&
    [error.writeErrors].flat().every(({ code }) => code === error.code);
  if (!isOvertaken) throw error;
}

function idOf(source: string, name: string): string {
  return `${hashInId(source)}:${hashInId(name)}`;
}

function rangeOf(source: string): { $gt: string; $lt: string } {
  return { $gt: `${hashInId(source)}:`, $lt: `${hashInId(source)};` };
}

function hashInId(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 22);
}
