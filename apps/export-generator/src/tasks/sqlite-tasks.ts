import { type Database, openStore, type StoreFormat } from '@accession/disk';
import type { Withdrawn } from '../publishing/export-folder.ts';
import type { Task, TaskStatus, TaskStore } from './task.ts';

const FORMAT: StoreFormat = {
  name: 'the store of export tasks',
  version: 1,
  schema: 'CREATE TABLE tasks (id TEXT PRIMARY KEY, operation TEXT NOT NULL, task TEXT NOT NULL)',
};

/** Tasks beside the embedded catalogue. No other service reads them, so the manifest is all the registering needed. */
export class SqliteTasks implements TaskStore {
  readonly #database: Database;
  readonly #operation: string;

  static async open(path: string, operation: string): Promise<SqliteTasks> {
    return new SqliteTasks(await openStore(path, FORMAT), operation);
  }

  private constructor(database: Database, operation: string) {
    this.#database = database;
    this.#operation = operation;
  }

  add(task: Task): Promise<void> {
    return this.save(task);
  }

  async get(id: string): Promise<Task | undefined> {
    return this.#where('id = ?', id)[0];
  }

  async list(status: TaskStatus): Promise<Task[]> {
    return this.#where("task ->> 'status' = ? ORDER BY task ->> 'created'", status);
  }

  async save(task: Task): Promise<void> {
    this.#database.run('INSERT OR REPLACE INTO tasks VALUES (?, ?, ?)', task.id, this.#operation, JSON.stringify(task));
  }

  async registered(): Promise<string[]> {
    return [];
  }

  async forget(_names: readonly string[], moment: string): Promise<void> {
    const ended = "task ->> 'status' NOT IN ('busy', 'scheduled') AND task ->> 'modified' < ?";
    this.#database.run(`DELETE FROM tasks WHERE operation = ? AND ${ended}`, this.#operation, moment);
  }

  async withdraw({ tasks }: Withdrawn): Promise<void> {
    for (const id of tasks) this.#database.run('DELETE FROM tasks WHERE operation = ? AND id = ?', this.#operation, id);
  }

  async close(): Promise<void> {
    this.#database.close();
  }

  #where(condition: string, value: string): Task[] {
    const select = `SELECT task FROM tasks WHERE operation = ? AND ${condition}`;
    return this.#database.all<[string]>(select, this.#operation, value).map(([task]) => JSON.parse(task));
  }
}
