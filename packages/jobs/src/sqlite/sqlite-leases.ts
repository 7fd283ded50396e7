import { type Database, isDeadProcess } from '@accession/disk';
import type { StoredLeases } from '../store.ts';

export class SqliteLeases implements StoredLeases {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async take(name: string, holder: string, ms: number): Promise<number | undefined> {
    const insert = 'INSERT OR REPLACE INTO leases (name, holder, expires) VALUES (?, ?, ?) RETURNING number';
    return this.#database.transaction(() =>
      this.#isHeld(name) ? undefined : this.#database.all<[number]>(insert, name, holder, Date.now() + ms)[0]?.[0],
    );
  }

  async isHeld(name: string): Promise<boolean> {
    return this.#isHeld(name);
  }

  async renew(name: string, holder: string, ms: number): Promise<boolean> {
    const update = 'UPDATE leases SET expires = ? WHERE name = ? AND holder = ?';
    return this.#database.run(update, Date.now() + ms, name, holder) > 0;
  }

  async release(name: string, holder: string): Promise<void> {
    this.#database.run('DELETE FROM leases WHERE name = ? AND holder = ?', name, holder);
  }

  #isHeld(name: string): boolean {
    const held = this.#database.get<[string, number]>('SELECT holder, expires FROM leases WHERE name = ?', name);
    return held !== undefined && held[1] > Date.now() && !isDeadProcess(held[0]);
  }
}
