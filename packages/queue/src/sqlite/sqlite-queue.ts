/*
 * A queue's messages have the numbers 1, 2, 3, and the queue knows how many were sent and how many are acknowledged.
 * Those that are sent together share one row, which has the number of the last. It goes when all of them are acknowledged.
 */
import { setImmediate } from 'node:timers/promises';
import { type Database, openStore } from '@accession/disk';
import type { BatchSize, Consumer, Message, Queue, Refusal, TakenMessage } from '../queue.ts';
import { FORMAT } from './format.ts';

type Head = [id: string | null, headers: Message['headers'], length: number];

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
    const heads = JSON.stringify(messages.map(({ id, headers, body }): Head => [id ?? null, headers, body.length]));
    const bodies = Buffer.concat(messages.map(({ body }) => body));
    this.#database.transaction(() => {
      const count = 'UPDATE queues SET sent = sent + ? WHERE name = ? RETURNING number, sent';
      const [row] = this.#database.all<[number, number]>(count, messages.length, queue);
      if (!row) throw new Error(`the queue ${queue} does not exist`);
      if (messages.length > 0) this.#database.run('INSERT INTO batches VALUES (?, ?, ?, ?)', ...row, heads, bodies);
    });
    await setImmediate();
    return [];
  }

  async depth(queue: string): Promise<number | undefined> {
    return this.#database.get<[number]>('SELECT sent - acknowledged FROM queues WHERE name = ?', queue)?.[0];
  }

  async remove(queue: string): Promise<void> {
    this.#database.run('DELETE FROM queues WHERE name = ?', queue);
    this.#database.releaseFreePages();
  }

  async removeIfEmpty(queue: string): Promise<boolean> {
    this.#database.run('DELETE FROM queues WHERE name = ? AND sent = acknowledged', queue);
    this.#database.releaseFreePages();
    return (await this.depth(queue)) === undefined;
  }

  async consume(queue: string, size: BatchSize): Promise<Consumer | undefined> {
    const count =
      'UPDATE queues SET consumers = consumers + 1 WHERE name = ? RETURNING number, acknowledged, consumers';
    const [row] = this.#database.all<[number, number, number]>(count, queue);
    return (
      row && new SqliteConsumer(this.#database, { queue: row[0], after: row[1], followsAnother: row[2] > 1 }, size)
    );
  }

  async close(): Promise<void> {
    this.#database.close();
  }
}

interface Start {
  readonly queue: number;
  /** The number of the last message that is not wanted. */
  readonly after: number;
  /** How far an earlier consumer came is not known, so any message may have been taken. */
  readonly followsAnother: boolean;
}

/** Taking writes nothing: it only moves this consumer's place, so a crash gives the messages back. */
class SqliteConsumer implements Consumer {
  readonly #database: Database;
  readonly #start: Start;
  readonly #size: BatchSize;
  #taken: number;
  /** What is left of the row that was read last, with the next message at the end. */
  #waiting: TakenMessage[] = [];

  constructor(database: Database, start: Start, size: BatchSize) {
    this.#database = database;
    this.#start = start;
    this.#size = size;
    this.#taken = start.after;
  }

  async take(): Promise<TakenMessage[]> {
    await setImmediate();
    const messages: TakenMessage[] = [];
    for (let bytes = 0; messages.length < this.#size.messages && bytes < this.#size.bytes; this.#taken += 1) {
      if (this.#waiting.length === 0) this.#readNextRow();
      const message = this.#waiting.pop();
      if (!message) break;
      messages.push(message);
      bytes += message.body.length;
    }
    return messages;
  }

  async acknowledge(): Promise<void> {
    const [database, { queue }] = [this.#database, this.#start];
    database.transaction(() => {
      database.run('UPDATE queues SET acknowledged = ?1 WHERE number = ?2 AND acknowledged < ?1', this.#taken, queue);
      database.run('DELETE FROM batches WHERE queue = ? AND last <= ?', queue, this.#taken);
    });
  }

  async close(): Promise<void> {}

  #readNextRow(): void {
    const select = 'SELECT last, heads, bodies FROM batches WHERE queue = ? AND last > ? ORDER BY last LIMIT 1';
    const row = this.#database.get<[number, string, Buffer]>(select, this.#start.queue, this.#taken);
    if (!row) return;
    const [last, heads, bodies] = row;
    const redelivered = this.#start.followsAnother;
    let end = 0;
    const messages = (JSON.parse(heads) as Head[]).map(([id, headers, length]): TakenMessage => {
      const body = bodies.subarray(end, end + length);
      end += length;
      return id === null ? { headers, body, redelivered } : { id, headers, body, redelivered };
    });
    // The row's first messages may have been taken or acknowledged already, so this counts from its end.
    this.#waiting = messages.slice(this.#taken - last).reverse();
    // A later consumer may have acknowledged the rows before this one.
    this.#taken = last - this.#waiting.length;
  }
}
