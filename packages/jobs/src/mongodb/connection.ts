import { UsageError } from '@accession/config';
import { messageOf, type Opening, retry } from '@accession/service';
import {
  type Collection,
  type CreateIndexesOptions,
  type Db,
  type Document,
  type IndexSpecification,
  MongoClient,
  MongoNetworkError,
  MongoServerError,
  MongoServerSelectionError,
} from 'mongodb';

const DUPLICATE_KEY = 11000;
/** The index is there already, under another name or with other options. */
const INDEX_CONFLICTS = [85, 86];
/** There is no such collection, or no such index. */
const NOT_THERE = [26, 27];
/** The server is shutting down, or is no longer the primary. */
const SERVER_LEAVING = [91, 189, 10107, 11600, 11602, 13435, 13436];
/** A process that has finished a migration has dropped the collection or the index that this query was reading. */
const QUERY_KILLED = 175;

export class Connection {
  readonly #client: MongoClient;
  readonly #database: Db;
  readonly #opening: Opening;

  static async open(uri: string, database: string, opening: Opening): Promise<Connection> {
    const connection = new Connection(clientFor(uri), database, opening);
    try {
      // Left to connect by itself, the driver tries once, and then says "Topology is closed" for good.
      await connection.retryWhileAway(() => connection.#client.connect());
      return connection;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  private constructor(client: MongoClient, database: string, opening: Opening) {
    this.#client = client;
    this.#database = this.#client.db(database);
    this.#opening = opening;
  }

  collection<T extends Document>(name: string): Collection<T> {
    return this.#database.collection<T>(name);
  }

  /** Tries again while the server is away. The operation may therefore run twice, and must be harmless if it does. */
  async retryWhileAway<T>(operation: () => Promise<T>): Promise<T> {
    const { log, signal, patienceMs } = this.#opening;
    const onRetry = (error: unknown): void => log.warn(`waiting for MongoDB: ${messageOf(error)}`);
    const when = (error: unknown): boolean => isAway(error) || hasCode(error, QUERY_KILLED);
    try {
      return await retry(operation, { forMs: patienceMs, when, onRetry, signal });
    } catch (error) {
      throw isAway(error) ? new Error(`MongoDB (MONGO_URI) does not answer: ${messageOf(error)}`) : error;
    }
  }

  /** Gives `false` if a document with that id is there. It takes half the time of an upsert. */
  async insert(collection: string, document: Document): Promise<boolean> {
    try {
      await this.retryWhileAway(() => this.collection(collection).insertOne(document));
      return true;
    } catch (error) {
      if (isDuplicateKey(error)) return false;
      throw error;
    }
  }

  async index(collection: string, keys: IndexSpecification, options: CreateIndexesOptions = {}): Promise<void> {
    try {
      await this.retryWhileAway(() => this.#database.createIndex(collection, keys, options));
    } catch (error) {
      if (!INDEX_CONFLICTS.some((code) => hasCode(error, code))) throw error;
    }
  }

  async dropIndex(collection: string, name: string): Promise<void> {
    await this.retryWhileAway(() => this.collection(collection).dropIndex(name)).catch((error) => {
      if (!NOT_THERE.some((code) => hasCode(error, code))) throw error;
    });
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}

function clientFor(uri: string): MongoClient {
  try {
    return new MongoClient(uri, {
      // A write that the server has not journalled is lost if it is killed.
      writeConcern: { w: 'majority', journal: true },
      readPreference: 'primary',
      // What a replica set may yet roll back must not reach a follower of the feed.
      readConcern: { level: 'majority' },
      ignoreUndefined: true,
      serverSelectionTimeoutMS: 5000,
      socketTimeoutMS: 60_000,
    });
  } catch {
    // The driver's message may quote a piece of the password.
    throw new UsageError(
      'MONGO_URI cannot be read: check its options, and percent-encode any of : / ? # [ ] @ % in its password',
    );
  }
}

export function isDuplicateKey(error: unknown): boolean {
  return hasCode(error, DUPLICATE_KEY);
}

function hasCode(error: unknown, code: number): boolean {
  return error instanceof MongoServerError && error.code === code;
}

function isAway(error: unknown): boolean {
  return (
    error instanceof MongoNetworkError ||
    error instanceof MongoServerSelectionError ||
    SERVER_LEAVING.some((code) => hasCode(error, code))
  );
}
