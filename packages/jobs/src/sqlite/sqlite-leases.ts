import { type Database, isDeadProcess } from '@accession/disk';
import type { Leases } from '../store.ts';

export class SqliteLeases implements Leases {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async take(name: string, holder: string, ms: number): Promise<boolean> {
    return this.#database.transaction(() => {
      const held = this.#database.get<[string, number]>('SELECT holder, expires FROM leases WHERE name = ?', name);
      if (held && held[1] > Date.now() && !isDeadProcess(held[0])) return false;
      this.#database.run('INSERT OR REPLACE INTO leases VALUES (?, ?, ?)', name, holder, Date.now() + ms);
      return true;
    });
  }

  async renew(name: string, holder: string, ms: number): Promise<boolean> {
    const update = 'UPDATE leases SET expires = ? WHERE name = ? AND holder = ?';
    return this.#database.run(update, Date.now() + ms, name, holder) > 0;
  }

  async release(name: string, holder: string): Promise<void> {
    this.#database.run('DELETE FROM leases WHERE name = ? AND holder = ?', name, holder);
  }
}
