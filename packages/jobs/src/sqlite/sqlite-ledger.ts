import { setImmediate } from 'node:timers/promises';
import type { Database } from '@accession/disk';
import { type ChunkOfRows, differInTexts, inSequence, rowsNamed, stemOf, withoutOldVersions } from '../chunk-rows.ts';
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
import { type LedgerRow, type Outcome, STATUSES } from '../model/outcome.ts';
import { type ChunkTurn, checkTurn, claimPart, commitChunk, endPart, turnOf } from '../model/transitions.ts';
import type { JobTable } from './job-table.ts';
import { RowTable } from './row-table.ts';
import { feedHead } from './sqlite-feed.ts';
import type { SqliteUnedited } from './sqlite-unedited.ts';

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
    const found = this.#database.get<[number, number | null, string | null]>(select, this.#chunkNumberOf(turn));
    if (!found) return { job, inDoubt: undefined };
    const [number, step, progress] = found;
    const plan = { ...turn, source: job.source, dryRun: job.dryRun, rows: this.#rows.read(number, true) };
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
      this.#rows.write(this.#chunkNumberOf(plan), plan.rows);
    });
  }

  async keepProgress(plan: Plan, progress: unknown): Promise<void> {
    const update = 'UPDATE chunks SET progress = ? WHERE number = ?';
    this.#database.run(update, JSON.stringify(progress), this.#chunkNumberOf(plan));
  }

  async withdraw(plan: Plan): Promise<void> {
    this.#database.transaction(() => {
      checkTurn(this.#jobs.get(plan.job), plan);
      this.#rows.remove(this.#chunkNumberOf(plan));
      this.#database.run('DELETE FROM chunks WHERE number = ?', this.#chunkNumberOf(plan));
    });
  }

  async commit(plan: Plan, { rows, failure }: LoadResult): Promise<Job> {
    return this.#database.transaction(() => {
      const job = this.#jobs.update(plan.job, (job) => commitChunk(job, plan, rows, failure));
      const chunk = this.#chunkNumberOf(plan);
      if (rows.some((row, index) => row !== plan.rows[index])) this.#rows.write(chunk, rows);
      this.#rows.index(chunk, rows);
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

  outcomes(job: string, filter: OutcomeFilter = {}): AsyncIterable<Outcome> {
    return inSequence(this.#chunksOf(job, filter, false), filter);
  }

  rows(job: string, filter: OutcomeFilter = {}): AsyncIterable<LedgerRow> {
    return inSequence(this.#chunksOf(job, filter, true), filter);
  }

  async *history(name: string): AsyncIterable<HistoryRow> {
    if (name.includes('\0')) return;
    const chunks = this.#database.all<[number, string, string, string]>(
      `SELECT chunks.number, id, source, committed
       FROM stems JOIN chunks ON chunks.number = stems.chunk JOIN jobs ON jobs.number = chunks.job
       WHERE stem = ? AND NOT json ->> 'dryRun' ORDER BY stems.chunk`,
      stemOf(name),
    );
    for (const [chunk, job, source, committedAt] of chunks) {
      for (const row of rowsNamed(name, this.#rows.read(chunk, true))) yield { job, source, committedAt, row };
      await setImmediate();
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
    const select = 'SELECT number FROM chunks WHERE source = ? AND step = ?';
    // Both reads must be of one moment, since the number of a withdrawn plan goes to the next plan.
    return this.#database.snapshot(() => {
      const chunk = this.#database.get<[number]>(select, source, step);
      return chunk ? this.#rows.read(chunk[0], false) : [];
    });
  }

  // A chunk at a time, so that others get the write lock in between.
  async dropVersions(job: string, isCurrent: (outcome: Outcome) => boolean): Promise<void> {
    for await (const { number, rows } of this.#chunksOf(job, {}, true)) {
      const left = withoutOldVersions(rows, isCurrent);
      if (!differInTexts(rows, left)) continue;
      this.#rows.write(number, left);
      this.#database.releaseFreePages();
    }
  }

  /** The job's committed chunks that have rows for the filter, in order of `first`. */
  async *#chunksOf(
    job: string,
    { after = 0, statuses = STATUSES }: OutcomeFilter,
    withTexts: boolean,
  ): AsyncIterable<ChunkOfRows & { readonly number: number }> {
    const chunks = this.#database.all<[number, number]>(
      `SELECT number, first FROM chunks WHERE job = ? AND last > ?
         AND EXISTS (SELECT 1 FROM json_each(statuses) WHERE value IN (SELECT value FROM json_each(?)))
       ORDER BY first, number`,
      this.#jobs.numberOf(job),
      after,
      JSON.stringify(statuses),
    );
    for (const [number, first] of chunks) {
      yield { number, first, rows: this.#rows.read(number, withTexts) };
      await setImmediate();
    }
  }

  /** Gives 0, which no chunk has, if there is no such chunk. */
  #chunkNumberOf({ job, part, chunk }: ChunkTurn): number {
    const select = 'SELECT number FROM chunks WHERE job = ? AND part = ? AND chunk = ?';
    return this.#database.get<[number]>(select, this.#jobs.numberOf(job), part, chunk)?.[0] ?? 0;
  }
}
