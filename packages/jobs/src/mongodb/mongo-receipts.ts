import type { AnyBulkWriteOperation, Collection } from 'mongodb';
import {
  countsByDestination,
  type Receipt,
  type ReceiptCounts,
  type ReceiptStatus,
  type Receipts,
  type ReceiptWrites,
} from '../receipts.ts';
import type { Connection } from './connection.ts';

const RECEIPTS = 'receipts';

interface ReceiptDocument {
  /** The record's id, the destination, and the position or `latest`. No id holds a space. */
  readonly _id: string;
  readonly destination: string;
  readonly job: string;
  readonly status: ReceiptStatus;
  readonly isHeld: boolean;
  readonly isLatest: boolean;
  readonly json: string;
}

interface JobGroup {
  readonly _id: Pick<ReceiptDocument, 'destination' | 'status'>;
  readonly count: number;
}

export class MongoReceipts implements Receipts {
  readonly #connection: Connection;
  readonly #receipts: Collection<ReceiptDocument>;
  readonly #notes: Collection<{ _id: string; json: string }>;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#receipts = connection.collection(RECEIPTS);
    this.#notes = connection.collection('destinationNotes');
  }

  async makeIndexes(): Promise<void> {
    await this.#connection.index(RECEIPTS, { job: 1, destination: 1, status: 1 });
    await this.#connection.index(RECEIPTS, { destination: 1, isLatest: 1, status: 1, isHeld: 1 });
  }

  async latest(destination: string, ids: readonly string[]): Promise<Map<string, Receipt>> {
    const found = await this.#find({ _id: { $in: ids.map((id) => idOf(id, destination)) } });
    return new Map(found.map(({ receipt }) => [receipt.id, receipt]));
  }

  async unknown(destination: string): Promise<Receipt[]> {
    return (await this.#find({ destination, isLatest: true, status: 'unknown' })).map(({ receipt }) => receipt);
  }

  async rejected(destination: string, after: string, limit: number): Promise<Receipt[]> {
    const filter = { destination, isLatest: true, status: 'rejected' as const, _id: { $gt: `${after}!` } };
    const found = await this.#connection.retryWhileAway(() =>
      this.#receipts.find(filter).sort({ _id: 1 }).limit(limit).toArray(),
    );
    return found.map(({ json }) => JSON.parse(json));
  }

  async write(destination: string, { latest, earlier = [], forget = [] }: ReceiptWrites): Promise<void> {
    const writeOf = (receipt: Receipt, isLatest: boolean): AnyBulkWriteOperation<ReceiptDocument> => {
      const { id, position, job, status, isHeld } = receipt;
      const replacement = { destination, job, status, isHeld, isLatest, json: JSON.stringify(receipt) };
      const filter = { _id: idOf(id, destination, isLatest ? undefined : position) };
      return { replaceOne: { filter, replacement, upsert: true } };
    };
    const writes = [
      ...earlier.map((one) => writeOf(one, false)),
      ...latest.map((one) => writeOf(one, true)),
      ...forget.map((id) => ({ deleteOne: { filter: { _id: idOf(id, destination) } } })),
    ];
    if (writes.length > 0) await this.#connection.retryWhileAway(() => this.#receipts.bulkWrite(writes));
  }

  count(destination: string, which: ReceiptStatus | 'held'): Promise<number> {
    const filter = { destination, isLatest: true, ...(which === 'held' ? { isHeld: true } : { status: which }) };
    return this.#connection.retryWhileAway(() => this.#receipts.countDocuments(filter));
  }

  ofRecord(id: string): Promise<{ destination: string; receipt: Receipt }[]> {
    return this.#find({ _id: { $gt: `${id} `, $lt: `${id}!` } });
  }

  async ofJob(job: string): Promise<Map<string, ReceiptCounts>> {
    const group = { _id: { destination: '$destination', status: '$status' }, count: { $sum: 1 } };
    const groups = await this.#connection.retryWhileAway(() =>
      this.#receipts.aggregate<JobGroup>([{ $match: { job } }, { $group: group }]).toArray(),
    );
    return countsByDestination(groups.map(({ _id, count }) => [_id.destination, _id.status, count]));
  }

  async note<Value>(destination: string, name: string): Promise<Value | undefined> {
    const note = await this.#connection.retryWhileAway(() => this.#notes.findOne({ _id: `${destination}/${name}` }));
    return (note && JSON.parse(note.json)) ?? undefined;
  }

  async notes<Value>(destination: string, names: readonly string[]): Promise<Map<string, Value>> {
    const filter = { _id: { $in: names.map((name) => `${destination}/${name}`) }, json: { $ne: 'null' } };
    const found = await this.#connection.retryWhileAway(() => this.#notes.find(filter).toArray());
    return new Map(found.map(({ _id, json }) => [_id.slice(destination.length + 1), JSON.parse(json)]));
  }

  async setNotes(destination: string, notes: Readonly<Record<string, unknown>>): Promise<void> {
    const writes = Object.entries(notes).map(([name, value]) => {
      const replacement = { json: JSON.stringify(value ?? null) };
      return { replaceOne: { filter: { _id: `${destination}/${name}` }, replacement, upsert: true } };
    });
    if (writes.length > 0) await this.#connection.retryWhileAway(() => this.#notes.bulkWrite(writes));
  }

  async #find(filter: object): Promise<{ destination: string; receipt: Receipt }[]> {
    const found = await this.#connection.retryWhileAway(() => this.#receipts.find(filter).toArray());
    return found.map(({ destination, json }) => ({ destination, receipt: JSON.parse(json) }));
  }
}

function idOf(id: string, destination: string, position?: number): string {
  return `${id} ${destination} ${position ?? 'latest'}`;
}
