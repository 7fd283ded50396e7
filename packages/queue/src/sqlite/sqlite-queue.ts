import { setImmediate } from 'node:timers/promises';
import { type Database, openStore, type StoreFormat } from '@accession/disk';
import type { BatchSize, Consumer, Message, Queue, Refusal, TakenMessage } from '../queue.ts';

const FORMAT: StoreFormat = {
  name: 'the queue',
  version: 1,
  // AUTOINCREMENT never gives a number twice, so a late acknowledgement cannot hit a newer message.
  schema: `
    CREATE TABLE queues (
      number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, consumers INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE messages (
      number INTEGER PRIMARY KEY AUTOINCREMENT,
      queue INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
      id TEXT, headers TEXT NOT NULL, body BLOB NOT NULL
    );
    CREATE INDEX messages_in_order ON messages (queue, number)`,
};

export class SqliteQueue implements Queue {
  readonly isOpenToOthers = false;
  readonly #database: Database;

  static async open(path: string): Promise<SqliteQueue> {
    return new SqliteQueue(await openStore(path, FORMAT));
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  async declare(queue: string): Promise<void> {
    this.#database.run('INSERT OR IGNORE INTO queues (name) VALUES (?)', queue);
  }

  async send(queue: string, messages: readonly Message[]): Promise<Refusal[]> {
    this.#database.transaction(() => {
      const number = this.#numberOf(queue);
      if (number === undefined) throw new Error(`the queue ${queue} does not exist`);
      const rows = messages.map(({ id, headers, body }) => [number, id ?? null, JSON.stringify(headers), body]);
      this.#database.insertAll('INSERT INTO messages (queue, id, headers, body)', rows);
    });
    await setImmediate();
    return [];
  }

  async depth(queue: string): Promise<number | undefined> {
    const count = 'SELECT (SELECT count(*) FROM messages WHERE queue = queues.number) FROM queues WHERE name = ?';
    return this.#database.get<[number]>(count, queue)?.[0];
  }

  async remove(queue: string): Promise<void> {
    this.#database.run('DELETE FROM queues WHERE name = ?', queue);
    this.#database.releaseFreePages();
  }

  async removeIfEmpty(queue: string): Promise<boolean> {
    const empty = 'NOT EXISTS (SELECT 1 FROM messages WHERE queue = queues.number)';
    this.#database.run(`DELETE FROM queues WHERE name = ? AND ${empty}`, queue);
    this.#database.releaseFreePages();
    return this.#numberOf(queue) === undefined;
  }

  async consume(queue: string, size: BatchSize): Promise<Consumer | undefined> {
    const count = 'UPDATE queues SET consumers = consumers + 1 WHERE name = ? RETURNING number, consumers';
    const [row] = this.#database.all<[number, number]>(count, queue);
    return row && new SqliteConsumer(this.#database, row[0], size, row[1] > 1);
  }

  async close(): Promise<void> {
    this.#database.close();
  }

  #numberOf(queue: string): number | undefined {
    return this.#database.get<[number]>('SELECT number FROM queues WHERE name = ?', queue)?.[0];
  }
}

/** Taking writes nothing: it only moves this consumer's place, so a crash gives the messages back. */
class SqliteConsumer implements Consumer {
  readonly #database: Database;
  readonly #queue: number;
  readonly #size: BatchSize;
  /** How far an earlier consumer came is not known, so any message may have been taken. */
  readonly #followsAnother: boolean;
  #taken = 0;

  constructor(database: Database, queue: number, size: BatchSize, followsAnother: boolean) {
    this.#database = database;
    this.#queue = queue;
    this.#size = size;
    this.#followsAnother = followsAnother;
  }

  async take(): Promise<TakenMessage[]> {
    await setImmediate();
    const rows = this.#database.all<[number, string | null, string, Buffer]>(
      'SELECT number, id, headers, body FROM messages WHERE queue = ? AND number > ? AND number <= ? ORDER BY number',
      this.#queue,
      this.#taken,
      this.#endOfBatch(),
    );
    this.#taken = rows.at(-1)?.[0] ?? this.#taken;
    return rows.map(([, id, headers, body]) => ({
      ...(id !== null && { id }),
      headers: JSON.parse(headers),
      body,
      redelivered: this.#followsAnother,
    }));
  }

  async acknowledge(): Promise<void> {
    this.#database.run('DELETE FROM messages WHERE queue = ? AND number <= ?', this.#queue, this.#taken);
  }

  async close(): Promise<void> {}

  #endOfBatch(): number {
    const sizes = this.#database.all<[number, number]>(
      'SELECT number, length(body) FROM messages WHERE queue = ? AND number > ? ORDER BY number LIMIT ?',
      this.#queue,
      this.#taken,
      this.#size.messages,
    );
    let end = this.#taken;
    let bytes = 0;
    for (const [number, size] of sizes) {
      end = number;
      bytes += size;
      if (bytes >= this.#size.bytes) break;
    }
    return end;
  }
}
