import type { Collection } from 'mongodb';
import type { Facts } from '../store.ts';
import type { Connection } from './connection.ts';

export class MongoFacts implements Facts {
  readonly #connection: Connection;
  readonly #facts: Collection<{ _id: string; value: string }>;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#facts = connection.collection('facts');
  }

  async get<T>(name: string): Promise<T | undefined> {
    const fact = await this.#connection.retryWhileAway(() => this.#facts.findOne({ _id: name }));
    return fact ? JSON.parse(fact.value) : undefined;
  }

  async list<T>(prefix: string): Promise<T[]> {
    const query = { _id: { $gte: prefix, $lt: `${prefix}\u{10ffff}` } };
    const facts = await this.#connection.retryWhileAway(() => this.#facts.find(query, { sort: { _id: 1 } }).toArray());
    return facts.map(({ value }) => JSON.parse(value));
  }

  async set(name: string, value: unknown): Promise<void> {
    const fact = { value: JSON.stringify(value) };
    await this.#connection.retryWhileAway(() => this.#facts.replaceOne({ _id: name }, fact, { upsert: true }));
  }

  async remove(name: string): Promise<void> {
    await this.#connection.retryWhileAway(() => this.#facts.deleteOne({ _id: name }));
  }
}
