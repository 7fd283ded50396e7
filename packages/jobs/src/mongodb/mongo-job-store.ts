import { randomUUID } from 'node:crypto';
import { checkFormatVersion } from '@accession/disk';
import type { Opening } from '@accession/service';
import type { JobStore } from '../store.ts';
import { makeLedgerIndexes } from './chunk-document.ts';
import { ChunkReader } from './chunk-reader.ts';
import { Connection } from './connection.ts';
import type { JobDocuments } from './job-documents.ts';
import { migrateFromFormat1 } from './migration.ts';
import { MongoFacts } from './mongo-facts.ts';
import { MongoFeed } from './mongo-feed.ts';
import { MongoLeases } from './mongo-leases.ts';
import { MongoLedger } from './mongo-ledger.ts';
import { MongoReceipts } from './mongo-receipts.ts';
import { MongoUnedited } from './mongo-unedited.ts';
import { RowPacker } from './packed-rows.ts';

const FORMAT_VERSION = 2;

/** The document `format` in the collection `accession`. */
interface FormatDocument {
  readonly _id: string;
  readonly version: number;
  readonly identity?: string;
  /** The format that it is being migrated from. The version is raised first, which keeps the earlier release out. */
  readonly migratingFrom?: number;
}

export interface MongoAddress {
  readonly uri: string;
  readonly database: string;
}

export async function openMongoJobStore(
  { uri, database }: MongoAddress,
  documentsOn: (connection: Connection) => JobDocuments,
  opening: Opening,
): Promise<JobStore> {
  const connection = await Connection.open(uri, database, opening);
  try {
    const location = `the MongoDB database ${database}`;
    const jobs = documentsOn(connection);
    const leases = new MongoLeases(connection);
    const packer = new RowPacker(connection);
    const reader = new ChunkReader(connection, packer);
    const unedited = new MongoUnedited(connection, packer);
    const receipts = new MongoReceipts(connection);

    const { identity = '', migratingFrom } = await readOrRaiseFormat(connection, location);
    await Promise.all([
      jobs.makeIndexes(),
      makeLedgerIndexes(connection),
      unedited.makeIndexes(),
      receipts.makeIndexes(),
    ]);
    if (migratingFrom) {
      const isMigratedByOther = async (): Promise<boolean> =>
        !(await readOrRaiseFormat(connection, location)).migratingFrom;
      await migrateFromFormat1({ connection, jobs, packer, isMigratedByOther }, opening);
      await changeFormat(connection, {}, { $unset: { migratingFrom: 1 } });
    }
    await leases.makeIndexes();

    return {
      identity,
      location,
      ledger: new MongoLedger(connection, jobs, reader, packer, unedited),
      unedited,
      feed: new MongoFeed(reader, packer),
      receipts,
      leases,
      facts: new MongoFacts(connection),
      add: (job) => jobs.add(job),
      get: (id) => jobs.get(id),
      list: (filter) => jobs.list(filter),
      sources: () => jobs.sources(),
      update: (id, transition) => jobs.update(id, transition),
      close: () => connection.close(),
    };
  } catch (error) {
    await connection.close();
    throw error;
  }
}

async function readOrRaiseFormat(connection: Connection, location: string): Promise<FormatDocument> {
  const formats = connection.collection<FormatDocument>('accession');
  const current = { version: FORMAT_VERSION, identity: randomUUID() };
  for (;;) {
    const format = await connection.retryWhileAway(() =>
      formats.findOneAndUpdate({ _id: 'format' }, { $setOnInsert: current }, { upsert: true, returnDocument: 'after' }),
    );
    const version = format?.version ?? 0;
    checkFormatVersion(location, version, FORMAT_VERSION);
    if (format && version === FORMAT_VERSION) return format;
    await changeFormat(connection, { version }, { $set: { ...current, migratingFrom: version } });
  }
}

async function changeFormat(connection: Connection, condition: object, update: object): Promise<void> {
  const formats = connection.collection<FormatDocument>('accession');
  await connection.retryWhileAway(() => formats.updateOne({ _id: 'format', ...condition }, update));
}
