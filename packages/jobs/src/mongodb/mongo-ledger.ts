/*
 * A commit is one write of the chunk's document. It stores the results, the next commit number and the chunk's
 * positions in the feed. A unique index lets only one chunk have that number. An importer that loses the race reads the
 * last commit and tries the number after it. So nobody can take a number without having seen the one before, and no
 * follower sees a gap.
 *
 * A second write adds the chunk to the job's counts. If a crash comes between the two, the next `claim` finds a
 * committed chunk that the job has not counted, and counts it.
 */
import type { Collection, Document } from 'mongodb';
import { differInTexts, inSequence, rangeOf, rowsNamed, stemOf, stemsOf, withoutOldVersions } from '../chunk-rows.ts';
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
} from '../ledger.ts';
import type { Failure, Job, Operation } from '../model/job.ts';
import type { LedgerRow, Outcome } from '../model/outcome.ts';
import { type ChunkTurn, claimPart, commitChunk, endPart, LeaseLost, turnOf } from '../model/transitions.ts';
import { type ChunkDocument, type CommitPlace, type CommittedChunk, LEDGER } from './chunk-document.ts';
import type { ChunkReader } from './chunk-reader.ts';
import { type Connection, isDuplicateKey } from './connection.ts';
import type { ChunkResults, JobDocuments } from './job-documents.ts';
import type { MongoUnedited } from './mongo-unedited.ts';
import type { RowPacker } from './packed-rows.ts';

export class MongoLedger implements Ledger {
  readonly #connection: Connection;
  readonly #chunks: Collection<ChunkDocument>;
  readonly #jobs: JobDocuments;
  readonly #reader: ChunkReader;
  readonly #packer: RowPacker;
  readonly #unedited: MongoUnedited;
  /** The last commit that this process has seen. While it is the only importer, that spares it a read. */
  #last: CommitPlace | undefined;

  constructor(
    connection: Connection,
    jobs: JobDocuments,
    reader: ChunkReader,
    packer: RowPacker,
    unedited: MongoUnedited,
  ) {
    this.#connection = connection;
    this.#chunks = connection.collection(LEDGER);
    this.#jobs = jobs;
    this.#reader = reader;
    this.#packer = packer;
    this.#unedited = unedited;
  }

  async claim(id: string, part: Operation, holder: string): Promise<Claim> {
    this.#last = undefined;
    for (let job = await this.#jobs.update(id, (job) => claimPart(job, part, holder)); ; ) {
      const turn = turnOf({ job, part }, holder);
      const found: Partial<CommittedChunk> | null = await this.#connection.retryWhileAway(() =>
        this.#chunks.findOneAndUpdate({ _id: chunkId(turn) }, { $set: { holder } }, { upsert: true }),
      );
      if (!found?.outcomes) return { job, inDoubt: undefined };
      const rows = await this.#packer.unpack(found.outcomes, found.texts);
      if (!found.committedAt) {
        const { source, dryRun } = job;
        return {
          job,
          inDoubt: { ...turn, source, dryRun, rows, step: found.step, progress: parseIfSet(found.progress) },
        };
      }
      job = await this.#countInJob(
        turn,
        { rows, failure: found.failure, report: parseIfSet(found.loader) },
        found.committedAt,
      );
    }
  }

  // An earlier holder can only be writing the chunk that `claim` has taken over. Its insert then fails on the id, and
  // its update fails on the holder.
  async plan({ rows, progress, ...plan }: Plan): Promise<void> {
    const fields = {
      ...plan,
      ...rangeOf(rows),
      outcomes: await this.#packer.packOutcomes(chunkId(plan), rows),
      texts: await this.#packer.packTexts(chunkId(plan), rows),
    };
    if (await this.#connection.insert(LEDGER, { _id: chunkId(plan), ...fields })) return;
    await this.#changePlan(plan, { $set: fields });
  }

  async keepProgress(plan: Plan, progress: unknown): Promise<void> {
    const update: Document = { $set: { progress: JSON.stringify(progress) } };
    await this.#connection.retryWhileAway(() => this.#chunks.updateOne({ _id: chunkId(plan) }, update));
  }

  withdraw(plan: Plan): Promise<void> {
    return this.#changePlan(plan, { $unset: { outcomes: 1, texts: 1, step: 1, progress: 1 } });
  }

  async commit(plan: Plan, result: LoadResult): Promise<Job> {
    const fields = await this.#resultFields(plan, result);
    if (plan.step !== undefined) await this.#unedited.write(plan.source, plan.step, result.rows);
    for (let isNumbered = false; !isNumbered; ) {
      const last = this.#last ?? (await this.#reader.lastPlace());
      const place = { commit: last.commit + 1, position: last.position + fields.changes };
      this.#last = undefined;
      try {
        await this.#changePlan(plan, { $set: { ...fields, ...place } });
        [this.#last, isNumbered] = [place, true];
      } catch (error) {
        if (!isDuplicateKey(error)) throw error;
      }
    }
    return this.#countInJob(plan, result, fields.committedAt);
  }

  endPart(turn: ChunkTurn, failure?: Failure): Promise<Job> {
    const end = (job: Job): Job => endPart(job, turn, failure);
    return this.#jobs.updateWithResults(turn.job, end, turn.part, () => this.#results(turn));
  }

  outcomes(job: string, filter: OutcomeFilter = {}): AsyncIterable<Outcome> {
    return inSequence(this.#reader.ofJob(job, filter, false), filter);
  }

  rows(job: string, filter: OutcomeFilter = {}): AsyncIterable<LedgerRow> {
    return inSequence(this.#reader.ofJob(job, filter, true), filter);
  }

  async *history(name: string): AsyncIterable<HistoryRow> {
    const chunks = this.#reader.committed({ stems: stemOf(name), dryRun: false }, 'commit', true);
    for await (const { job, source, committedAt, outcomes, texts } of chunks) {
      for (const row of rowsNamed(name, await this.#packer.unpack(outcomes, texts)))
        yield { job, source, committedAt: committedAt.toISOString(), row };
    }
  }

  marks(source?: string): Promise<Map<string, SourceMarks>> {
    return this.#reader.marks(source);
  }

  async outcomesOfStep(source: string, step: number): Promise<readonly Outcome[]> {
    const chunk = await this.#reader.ofStep(source, step);
    return chunk ? this.#packer.unpack(chunk.outcomes) : [];
  }

  async dropVersions(job: string, isCurrent: (outcome: Outcome) => boolean): Promise<void> {
    for await (const chunk of this.#reader.committed({ job }, 'first', true)) {
      const rows = await this.#packer.unpack(chunk.outcomes, chunk.texts);
      const left = withoutOldVersions(rows, isCurrent);
      if (!differInTexts(rows, left)) continue;
      const update: Document = { $set: { texts: await this.#packer.packTexts(chunk._id, left) } };
      await this.#connection.retryWhileAway(() => this.#chunks.updateOne({ _id: chunk._id }, update));
      await this.#packer.dropPiecesExcept(chunk._id, chunk.outcomes, update.$set.texts);
    }
  }

  async #resultFields(
    plan: Plan,
    { rows, failure, report }: LoadResult,
  ): Promise<Partial<CommittedChunk> & Pick<CommittedChunk, 'changes' | 'committedAt'>> {
    const isAsPlanned = rows.every((row, index) => row === plan.rows[index]);
    return {
      outcomes: isAsPlanned ? undefined : await this.#packer.packOutcomes(chunkId(plan), rows),
      texts: differInTexts(rows, plan.rows) ? await this.#packer.packTexts(chunkId(plan), rows) : undefined,
      statuses: [...new Set(rows.map(({ status }) => status))],
      stems: stemsOf(rows),
      changes: countChanges(rows, plan.dryRun),
      failure,
      loader: JSON.stringify(report),
      committedAt: new Date(),
    };
  }

  async #countInJob(turn: ChunkTurn, { rows, failure, report }: LoadResult, committedAt: Date): Promise<Job> {
    if (report) await this.#jobs.logReport({ id: chunkId(turn), job: turn.job, committedAt, report });
    return this.#jobs.update(turn.job, (job) => commitChunk(job, turn, rows, failure));
  }

  async *#results({ job, part }: ChunkTurn): AsyncIterable<ChunkResults> {
    for await (const { outcomes, loader } of this.#reader.committed({ job, part }, 'first', false)) {
      yield { outcomes: await this.#packer.unpack(outcomes), report: parseIfSet(loader) };
    }
  }

  async #changePlan(turn: ChunkTurn, update: Document): Promise<void> {
    const filter = { _id: chunkId(turn), holder: turn.holder, committedAt: { $exists: false } };
    const { matchedCount } = await this.#connection.retryWhileAway(() => this.#chunks.updateOne(filter, update));
    if (matchedCount === 0) throw new LeaseLost(`job ${turn.job} was taken over by another process`);
  }
}

function parseIfSet(json: string | undefined): unknown {
  return json === undefined ? undefined : JSON.parse(json);
}
