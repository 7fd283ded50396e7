import { setImmediate } from 'node:timers/promises';
import type { Database, SqlValue } from '@accession/disk';
import type { Syntax } from '@accession/records';
import { committedChange } from '../committed-change.ts';
import type { Failure, Job } from '../model/job.ts';
import { CHANGES, type LedgerRow, type Outcome, STATUSES, searchName } from '../model/outcome.ts';
import { type ChunkTurn, checkTurn, commitChunk, endPart } from '../model/transitions.ts';
import type { CommittedChange, HistoryRow, Ledger, LoadProcess, LoadResult, OutcomeFilter, Plan } from '../store.ts';
import type { JobTable } from './job-table.ts';

type Paged = [sequence: number, number: number, json: string, committed: string];

const PAGE = 1000;
const COMMITTED_OUTCOMES = 'outcomes JOIN chunks ON chunks.number = outcomes.chunk AND committed IS NOT NULL';

export class SqliteLedger implements Ledger {
  readonly #database: Database;
  readonly #jobs: JobTable;

  constructor(database: Database, jobs: JobTable) {
    this.#database = database;
    this.#jobs = jobs;
  }

  async plan(plan: Plan): Promise<void> {
    this.#database.transaction(() => {
      checkTurn(this.#jobs.get(plan.job), plan);
      const job = this.#jobs.numberOf(plan.job);
      this.#database.run('INSERT INTO chunks (job, part, chunk) VALUES (?, ?, ?)', job, plan.part, plan.chunk);
      this.#insert(job, this.#numberOf(plan), plan.rows);
    });
  }

  async keepProcess(plan: Plan, process: LoadProcess): Promise<void> {
    this.#database.run('UPDATE chunks SET process = ? WHERE number = ?', JSON.stringify(process), this.#numberOf(plan));
  }

  async withdraw(plan: Plan): Promise<void> {
    this.#database.transaction(() => {
      checkTurn(this.#jobs.get(plan.job), plan);
      for (const row of plan.rows) this.#remove(this.#jobs.numberOf(plan.job), row);
      this.#database.run('DELETE FROM chunks WHERE number = ?', this.#numberOf(plan));
    });
  }

  async inDoubt(turn: ChunkTurn): Promise<Plan | undefined> {
    const chunk = this.#numberOf(turn);
    if (chunk === null) return undefined;
    const select = 'SELECT number, outcome FROM outcomes WHERE chunk = ? ORDER BY number';
    const outcomes = this.#database.all<[number, string]>(select, chunk);
    const rows = outcomes.map(([number, outcome]) => this.#withTexts(number, JSON.parse(outcome)));
    const [process] = this.#database.get<[string | null]>('SELECT process FROM chunks WHERE number = ?', chunk) ?? [];
    return { ...turn, rows, ...(process && { process: JSON.parse(process) }) };
  }

  async commit(plan: Plan, { rows, failure }: LoadResult): Promise<Job> {
    const database = this.#database;
    return database.transaction(() => {
      const committed = this.#jobs.update(plan.job, (job) => commitChunk(job, plan, rows, failure));
      const [job, chunk] = [this.#jobs.numberOf(plan.job), this.#numberOf(plan)];
      const unplanned = rows.filter((row, index) => row !== plan.rows[index]);
      for (const row of unplanned) this.#remove(job, row);
      this.#insert(job, chunk, unplanned);
      database.run('UPDATE chunks SET committed = ? WHERE number = ?', committed.modifiedAt, chunk);
      return committed;
    });
  }

  async endPart(turn: ChunkTurn, failure?: Failure): Promise<Job> {
    return this.#database.transaction(() => this.#jobs.update(turn.job, (job) => endPart(job, turn, failure)));
  }

  async *outcomes(job: string, filter: OutcomeFilter = {}): AsyncIterable<Outcome> {
    for await (const page of this.#pages(job, filter)) for (const [, , outcome] of page) yield JSON.parse(outcome);
  }

  async *rows(job: string, filter: OutcomeFilter = {}): AsyncIterable<LedgerRow> {
    for await (const page of this.#pages(job, filter)) {
      for (const [, number, outcome] of page) yield this.#withTexts(number, JSON.parse(outcome));
    }
  }

  async *versions(job: string): AsyncIterable<Pick<HistoryRow, 'committedAt' | 'row'>> {
    for await (const page of this.#pages(job, { statuses: CHANGES })) {
      for (const [, number, outcome, committedAt] of page) {
        yield { committedAt, row: this.#withTexts(number, JSON.parse(outcome)) };
      }
    }
  }

  async *changes(from: Date, until: Date): AsyncIterable<CommittedChange> {
    const next = `
      SELECT committed, chunks.number, id FROM chunks JOIN jobs ON jobs.number = chunks.job
      WHERE (committed, chunks.number) > (?, ?) AND committed < ? ORDER BY 1, 2 LIMIT 1`;
    let [committed, chunk] = [from.toISOString(), 0];
    for (;;) {
      const found = this.#database.get<[string, number, string]>(next, committed, chunk, until.toISOString());
      if (!found) return;
      [committed, chunk] = found;
      const job = this.#jobs.get(found[2]);
      const outcomes = this.#database.all<[string]>(
        'SELECT outcome FROM outcomes WHERE chunk = ? ORDER BY sequence',
        chunk,
      );
      for (const [outcome] of outcomes) {
        const change = committedChange(job, JSON.parse(outcome), committed);
        if (change) yield change;
      }
      await setImmediate();
    }
  }

  async *history(name: string): AsyncIterable<HistoryRow> {
    const found = this.#database.all<[string, string, string, number, string]>(
      `SELECT id, jobs.job ->> 'source', committed, outcomes.number, outcome
       FROM ${COMMITTED_OUTCOMES} JOIN jobs ON jobs.number = outcomes.job
       WHERE name = ? AND NOT jobs.job ->> 'dryRun' ORDER BY committed, outcomes.chunk, sequence`,
      name,
    );
    for (const [job, source, committedAt, number, outcome] of found) {
      yield { job, source, committedAt, row: this.#withTexts(number, JSON.parse(outcome)) };
    }
  }

  // A rejected record has no versions, so whole rows can go. A page at a time, others get the write lock in between.
  async dropVersions(job: string): Promise<void> {
    for await (const page of this.#pages(job, {})) {
      const numbers = JSON.stringify(page.map(([, number]) => number));
      this.#database.run(
        'DELETE FROM texts WHERE syntax IS NULL AND outcome IN (SELECT value FROM json_each(?))',
        numbers,
      );
    }
  }

  async *#pages(job: string, filter: OutcomeFilter): AsyncIterable<Paged[]> {
    for (let after = filter.after ?? 0; ; await setImmediate()) {
      const page = this.#database.all<Paged>(
        `SELECT sequence, outcomes.number, outcome, committed FROM ${COMMITTED_OUTCOMES}
         WHERE outcomes.job = ? AND sequence > ? AND status IN (SELECT value FROM json_each(?))
         ORDER BY sequence LIMIT ${PAGE}`,
        this.#jobs.numberOf(job),
        after,
        JSON.stringify(filter.statuses ?? STATUSES),
      );
      yield page;
      if (page.length < PAGE) return;
      after = page.at(-1)?.[0] ?? after;
    }
  }

  #numberOf({ job, part, chunk }: ChunkTurn): number | null {
    const select = 'SELECT number FROM chunks WHERE job = ? AND part = ? AND chunk = ?';
    return this.#database.get<[number]>(select, this.#jobs.numberOf(job), part, chunk)?.[0] ?? null;
  }

  #insert(job: number | null, chunk: number | null, rows: readonly LedgerRow[]): void {
    const [outcomes, texts]: [SqlValue[][], SqlValue[][]] = [[], []];
    const bytesOf = (text: string | undefined): Buffer | null => (text === undefined ? null : Buffer.from(text));
    let number = this.#database.get<[number | null]>('SELECT max(number) FROM outcomes')?.[0] ?? 0;
    for (const { before, after, original, ...outcome } of rows) {
      const name = outcome.id === null || outcome.id.includes('\0') ? null : searchName(outcome.id);
      outcomes.push([++number, job, outcome.sequence, chunk, outcome.status, name, JSON.stringify(outcome)]);
      if (before === undefined && after === undefined && !original) continue;
      texts.push([number, bytesOf(before), bytesOf(after), original?.syntax ?? null, original?.bytes ?? null]);
    }
    this.#database.insertAll('INSERT INTO outcomes', outcomes);
    this.#database.insertAll('INSERT INTO texts', texts);
  }

  #remove(job: number | null, { sequence }: Outcome): void {
    const planned = 'FROM outcomes WHERE job = ? AND sequence = ?';
    this.#database.run(`DELETE FROM texts WHERE outcome = (SELECT number ${planned})`, job, sequence);
    this.#database.run(`DELETE ${planned}`, job, sequence);
  }

  #withTexts(number: number, outcome: Outcome): LedgerRow {
    const select = 'SELECT before, after, syntax, original FROM texts WHERE outcome = ?';
    const [before, after, syntax, bytes] =
      this.#database.get<[Buffer | null, Buffer | null, Syntax | null, Buffer | null]>(select, number) ?? [];
    return {
      ...outcome,
      ...(before && { before: before.toString() }),
      ...(after && { after: after.toString() }),
      ...(syntax && bytes && { original: { syntax, bytes } }),
    };
  }
}
