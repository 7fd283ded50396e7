import type { Database } from '@accession/disk';
import type { Job } from '../model/job.ts';
import { isFinished } from '../model/transitions.ts';
import type { JobFilter } from '../store.ts';

type Row = [number: number, json: string];

/** SQLite uses the partial indexes only if a query spells their condition just as they do. */
const REAL = "NOT json ->> 'dryRun'";

/** Jobs as JSON. The methods are synchronous, so that the ledger can call them inside its transactions. */
export class JobTable {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  add(job: Job): Job {
    const insert = 'INSERT INTO jobs (id, key, finished, json) VALUES (?, ?, ?, ?)';
    this.#database.run(insert, job.id, job.key, Number(isFinished(job)), JSON.stringify(job));
    return this.get(job.id);
  }

  find(id: string): Job | undefined {
    const row = this.#database.get<Row>('SELECT number, json FROM jobs WHERE id = ?', id);
    return row && jobOf(row);
  }

  get(id: string): Job {
    const job = this.find(id);
    if (!job) throw new Error(`there is no job ${id}`);
    return job;
  }

  /** What the ledger's tables call the job. */
  numberOf(id: string): number | null {
    return this.#database.get<[number]>('SELECT number FROM jobs WHERE id = ?', id)?.[0] ?? null;
  }

  list(filter: JobFilter): Job[] {
    // The plus keeps SQLite from walking all of a source's jobs by number, where their kind finds them sooner.
    const number = filter.kind && !filter.name ? '+number' : 'number';
    const conditions = Object.entries({
      'key = ?': filter.key,
      "json ->> 'source' = ?": filter.source,
      "json ->> 'target' = ?": filter.target,
      "json ->> 'priority' = ?": filter.priority,
      "json ->> '$.origin.kind' = ?": filter.kind,
      "json ->> '$.origin.name' = ?": filter.name,
      'instr(id, ?) = 1': filter.idPrefix,
      [`${number} > ?`]: filter.after,
    }).filter((condition): condition is [string, string | number] => condition[1] !== undefined);
    const flags = [filter.unfinished ? 'NOT finished' : 'TRUE', filter.real ? REAL : 'TRUE'];
    const where = [...flags, ...conditions.map(([sql]) => sql)].join(' AND ');
    const rows = this.#database.all<Row>(
      `SELECT number, json FROM jobs WHERE ${where} ORDER BY ${number} DESC LIMIT ?`,
      ...conditions.map(([, value]) => value),
      filter.last ?? -1,
    );
    return rows.reverse().map(jobOf);
  }

  sources(): string[] {
    const select = `SELECT json ->> 'source' FROM jobs WHERE ${REAL} GROUP BY 1 ORDER BY min(number)`;
    return this.#database.all<[string]>(select).flat();
  }

  update(id: string, transition: (job: Job) => Job): Job {
    const job = { ...transition(this.get(id)), modifiedAt: new Date().toISOString() };
    const update = 'UPDATE jobs SET finished = ?, json = ? WHERE id = ?';
    this.#database.run(update, Number(isFinished(job)), JSON.stringify(job), id);
    return job;
  }
}

function jobOf([number, json]: Row): Job {
  return { ...JSON.parse(json), number };
}
