import { isDeadProcess } from '@accession/disk';
import type { Collection, Document } from 'mongodb';
import type { Leases } from '../store.ts';
import type { Connection } from './connection.ts';

/** Times are the server's, so the importers' clocks need not agree. */
export class MongoLeases implements Leases {
  readonly #connection: Connection;
  readonly #leases: Collection<{ _id: string; holder: string; expires: Date }>;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#leases = connection.collection('leases');
  }

  async take(name: string, holder: string, ms: number): Promise<boolean> {
    const ifFree = (value: Document, otherwise: string): Document => ({
      $cond: [{ $lte: ['$expires', '$$NOW'] }, value, otherwise],
    });
    const take = { holder: ifFree({ $literal: holder }, '$holder'), expires: ifFree(fromNow(ms), '$expires') };
    const lease = await this.#connection.patiently(() =>
      this.#leases.findOneAndUpdate({ _id: name }, [{ $set: take }], { upsert: true, returnDocument: 'after' }),
    );
    if (!lease || lease.holder === holder || !isDeadProcess(lease.holder)) return lease?.holder === holder;
    await this.release(name, lease.holder);
    return this.take(name, holder, ms);
  }

  async renew(name: string, holder: string, ms: number): Promise<boolean> {
    // This comes before every load, and a renewal that a crash of the server loses only ends the lease sooner.
    const options = { writeConcern: { w: 1, journal: false } };
    const { matchedCount } = await this.#connection.patiently(() =>
      this.#leases.updateOne({ _id: name, holder }, [{ $set: { expires: fromNow(ms) } }], options),
    );
    return matchedCount > 0;
  }

  async release(name: string, holder: string): Promise<void> {
    await this.#connection.patiently(() => this.#leases.deleteOne({ _id: name, holder }));
  }
}

function fromNow(ms: number): Document {
  return { $add: ['$$NOW', ms] };
}
