import { isDeadProcess } from '@accession/disk';
import type { Collection, Document } from 'mongodb';
import type { StoredLeases } from '../store.ts';
import type { Connection } from './connection.ts';

export const LEASES = 'leases';

/** A released lease keeps its document, with no holder, so that its number goes on rising. */
interface LeaseDocument {
  readonly name: string;
  readonly number: number;
  readonly holder?: string;
  readonly expires?: Date;
}

export const HAS_RUN_OUT = { $lte: ['$expires', '$$NOW'] };

/** Times are the server's, so the importers' clocks need not agree. */
export class MongoLeases implements StoredLeases {
  readonly #connection: Connection;
  readonly #leases: Collection<LeaseDocument>;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#leases = connection.collection(LEASES);
  }

  makeIndexes(): Promise<void> {
    return this.#connection.index(LEASES, { name: 1 }, { unique: true });
  }

  async take(name: string, holder: string, ms: number): Promise<number | undefined> {
    const ifFree = (value: Document, otherwise: string): Document => ({ $cond: [HAS_RUN_OUT, value, otherwise] });
    const take = {
      number: ifFree({ $add: [{ $ifNull: ['$number', 0] }, 1] }, '$number'),
      holder: ifFree({ $literal: holder }, '$holder'),
      expires: ifFree(fromNow(ms), '$expires'),
    };
    const lease = await this.#connection.retryWhileAway(() =>
      this.#leases.findOneAndUpdate({ name }, [{ $set: take }], { upsert: true, returnDocument: 'after' }),
    );
    if (lease?.holder === holder) return lease.number;
    if (!lease?.holder || !isDeadProcess(lease.holder)) return undefined;
    await this.release(name, lease.holder);
    return this.take(name, holder, ms);
  }

  async isHeld(name: string): Promise<boolean> {
    const lease = await this.#connection.retryWhileAway(() =>
      this.#leases.findOne({ name, $expr: { $not: HAS_RUN_OUT } }),
    );
    return lease?.holder !== undefined && !isDeadProcess(lease.holder);
  }

  async renew(name: string, holder: string, ms: number): Promise<boolean> {
    // This comes before every load, and a renewal that a crash of the server loses only ends the lease sooner.
    const options = { writeConcern: { w: 1, journal: false } };
    const { matchedCount } = await this.#connection.retryWhileAway(() =>
      this.#leases.updateOne({ name, holder }, [{ $set: { expires: fromNow(ms) } }], options),
    );
    return matchedCount > 0;
  }

  async release(name: string, holder: string): Promise<void> {
    await this.#connection.retryWhileAway(() =>
      this.#leases.updateOne({ name, holder }, { $unset: { holder: 1, expires: 1 } }),
    );
  }
}

function fromNow(ms: number): Document {
  return { $add: ['$$NOW', ms] };
}
