import { setImmediate } from 'node:timers/promises';
import type { Database } from '@accession/disk';
import { countChanges } from '../feed.ts';
import {
  type Claim,
  chunkId,
  type HistoryRow,
  type Ledger,
  type LoadResult,
  type OutcomeFilter,
  type Plan,
  type SourceMarks,
  sourceMarks,
} from '../ledger.ts';
import type { Failure, Job, Operation } from '../model/job.ts';
import { hasEffect, isChange, type LedgerRow, type Outcome, STATUSES } from '../model/outcome.ts';
import { type ChunkTurn, checkTurn, claimPart, commitChunk, endPart, turnOf } from '../model/transitions.ts';
import type { JobTable } from './job-table.ts';
import { RowTable } from './row-table.ts';
import { feedHead } from './sqlite-feed.ts';
import type { SqliteUnedited } from './sqlite-unedited.ts';

type Paged = [sequence: number, number: number, outcome: string];

const PAGE = 1000;
const COMMITTED_OUTCOMES = 'outcomes JOIN chunks ON chunks.number = outcomes.chunk AND committed IS NOT NULL';

/** Each write is one transaction. */
export class SqliteLedger implements Ledger {
  readonly #database: Database;
  readonly #jobs: JobTable;
  readonly #rows: RowTable;
  readonly #unedited: SqliteUnedited;

  constructor(database: Database, jobs: JobTable, unedited: SqliteUnedited) {
    this.#database = database;
    this.#jobs = jobs;
    this.#unedited = unedited;
    this.#rows = new RowTable(database);
  }

  async claim(id: string, part: Operation, holder: string): Promise<Claim> {
    const job = this.#database.transaction(() => this.#jobs.update(id, (job) => claimPart(job, part, holder)));
    const turn = turnOf({ job, part }, holder);
    const select = 'SELECT number, step, progress FROM chunks WHERE number = ?';
    const found = this.#database.get<[number, number | null, string | null]>(select, this.#numberOf(turn));
    if (!found) return { job, inDoubt: undefined };
    const [number, step, progress] = found;
    const plan = { ...turn, source: job.source, dryRun: job.dryRun, rows: this.#rows.ofChunk(number, true) };
    return {
      job,
      inDoubt: { ...plan, step: step ?? undefined, progress: progress ? JSON.parse(progress) : undefined },
    };
  }

  async plan(plan: Plan): Promise<void> {
    this.#database.transaction(() => {
      const job = this.#jobs.get(plan.job);
      checkTurn(job, plan);
      const insert = 'INSERT INTO chunks (job, part, chunk, source, step) VALUES (?, ?, ?, ?, ?)';
      this.#database.run(insert, job.number, plan.part, plan.chunk, plan.source, plan.step ?? null);
      this.#rows.insert(job.number, this.#numberOf(plan), plan.rows);
    });
  }

  async keepProgress(plan: Plan, progress: unknown): Promise<void> {
    const update = 'UPDATE chunks SET progress = ? WHERE number = ?';
    this.#database.run(update, JSON.stringify(progress), this.#numberOf(plan));
  }

  async withdraw(plan: Plan): Promise<void> {
    this.#database.transaction(() => {
      const job = this.#jobs.get(plan.job);
      checkTurn(job, plan);
      this.#rows.remove(job.number, plan.rows);
      this.#database.run('DELETE FROM chunks WHERE number = ?', this.#numberOf(plan));
    });
  }

  async commit(plan: Plan, { rows, failure }: LoadResult): Promise<Job> {
    return this.#database.transaction(() => {
      const job = this.#jobs.update(plan.job, (job) => commitChunk(job, plan, rows, failure));
      const chunk = this.#numberOf(plan);
      const unplanned = rows.filter((row, index) => row !== plan.rows[index]);
      this.#rows.remove(job.number, unplanned);
      this.#rows.insert(job.number, chunk, unplanned);
      if (plan.step !== undefined) this.#unedited.write(plan.source, rows);
      const changes = countChanges(rows, plan.dryRun);
      const position = changes > 0 ? feedHead(this.#database) + changes : null;
      const update = 'UPDATE chunks SET committed = ?, position = ? WHERE number = ?';
      this.#database.run(update, job.modifiedAt, position, chunk);
      return job;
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
      for (const [, number, outcome] of page) yield this.#rows.withTexts(number, outcome);
    }
  }

  async *history(name: string): AsyncIterable<HistoryRow> {
    const found = this.#database.all<[string, string, string, number, string]>(
      `SELECT id, source, committed, outcomes.number, outcome
       FROM ${COMMITTED_OUTCOMES} JOIN jobs ON jobs.number = outcomes.job
       WHERE name = ? AND NOT json ->> 'dryRun' ORDER BY outcomes.chunk, sequence`,
      name,
    );
    for (const [job, source, committedAt, number, outcome] of found) {
      yield { job, source, committedAt, row: this.#rows.withTexts(number, outcome) };
    }
  }

  async marks(only?: string): Promise<Map<string, SourceMarks>> {
    const all = 'SELECT DISTINCT source FROM chunks WHERE step IS NOT NULL';
    const lastTwo = `SELECT step, id, part, chunk, committed FROM chunks JOIN jobs ON jobs.number = job
      WHERE source = ? AND step IS NOT NULL ORDER BY step DESC LIMIT 2`;
    const marks = new Map<string, SourceMarks>();
    for (const source of only === undefined ? this.#database.all<[string]>(all).flat() : [only]) {
      const last = this.#database
        .all<[number, string, Operation, number, string | null]>(lastTwo, source)
        .map(([step, job, part, chunk, at]) => ({ step, chunk: chunkId({ job, part, chunk }), isCommitted: !!at }));
      if (last.length > 0) marks.set(source, sourceMarks(last));
    }
    return marks;
  }

  async outcomesOfStep(source: string, step: number): Promise<readonly Outcome[]> {
    const chunk = this.#database.get<[number]>('SELECT number FROM chunks WHERE source = ? AND step = ?', source, step);
    return chunk ? this.#rows.ofChunk(chunk[0], false) : [];
  }

  // A page at a time, so that others get the write lock in between.
  async dropVersions(job: string, isCurrent: (outcome: Outcome) => boolean): Promise<void> {
    for await (const page of this.#pages(job, {})) {
      const [current, replaced]: [number[], number[]] = [[], []];
      for (const [, number, json] of page) {
        const outcome: Outcome = JSON.parse(json);
        if (hasEffect(outcome)) (isChange(outcome.status) && isCurrent(outcome) ? current : replaced).push(number);
      }
      this.#rows.dropVersions(replaced, false);
      this.#rows.dropVersions(current, true);
    }
  }

  async *#pages(job: string, filter: OutcomeFilter): AsyncIterable<Paged[]> {
    for (let after = filter.after ?? 0; ; await setImmediate()) {
      const page = this.#database.all<Paged>(
        `SELECT sequence, outcomes.number, outcome FROM ${COMMITTED_OUTCOMES}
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
}
