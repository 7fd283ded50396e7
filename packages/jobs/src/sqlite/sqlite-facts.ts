import type { Database } from '@accession/disk';
import type { Facts } from '../store.ts';

export class SqliteFacts implements Facts {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async get<T>(name: string): Promise<T | undefined> {
    const row = this.#database.get<[string]>('SELECT value FROM facts WHERE name = ?', name);
    return row && JSON.parse(row[0]);
  }

  async list<T>(prefix: string): Promise<T[]> {
    const select = 'SELECT value FROM facts WHERE instr(name, ?) = 1 ORDER BY name';
    return this.#database.all<[string]>(select, prefix).map(([value]) => JSON.parse(value));
  }

  async set(name: string, value: unknown): Promise<void> {
    this.#database.run('INSERT OR REPLACE INTO facts VALUES (?, ?)', name, JSON.stringify(value));
  }

  async remove(name: string): Promise<void> {
    this.#database.run('DELETE FROM facts WHERE name = ?', name);
  }
}
