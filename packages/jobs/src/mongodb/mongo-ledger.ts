import type { Collection, Document } from 'mongodb';
import type { Failure, Job } from '../model/job.ts';
import { isChange, type LedgerRow, type Outcome, searchName } from '../model/outcome.ts';
import { type ChunkTurn, commitChunk, endPart, LeaseLost } from '../model/transitions.ts';
import type {
  CommittedChange,
  FirstStep,
  HistoryRow,
  Ledger,
  LoadProcess,
  LoadResult,
  OutcomeFilter,
  Plan,
} from '../store.ts';
import { type ChunkDocument, chunkId, type LoadedChunk, stemOf } from './chunk-document.ts';
import type { Connection } from './connection.ts';
import type { JobCollections } from './job-collections.ts';
import { LedgerReader } from './ledger-reader.ts';
import type { LoadLogs } from './load-logs.ts';
import { appendResults } from './melinda-results.ts';
import { RowPacker } from './packed-rows.ts';

export class MongoLedger implements Ledger {
  readonly firstStep: FirstStep = {
    store: (plan, result) => this.#writeResults(plan, result),
    isUnchanged: (job) => this.#jobs.isUnchanged(job),
  };
  readonly reader: LedgerReader;
  readonly #connection: Connection;
  readonly #chunks: Collection<ChunkDocument>;
  readonly #processes: Collection<{ _id: string; process: LoadProcess }>;
  readonly #jobs: JobCollections;
  readonly #logs: LoadLogs;
  readonly #packer: RowPacker;

  constructor(connection: Connection, jobs: JobCollections, logs: LoadLogs) {
    this.#connection = connection;
    this.#chunks = connection.collection('ledger');
    this.#processes = connection.collection('loadProcesses');
    this.#jobs = jobs;
    this.#logs = logs;
    this.#packer = new RowPacker(connection);
    this.reader = new LedgerReader(connection, jobs, this.#packer);
  }

  // An earlier holder can be at no chunk but those that `inDoubt` has taken over, so the id shuts it out.
  async plan({ rows, ...turn }: Plan): Promise<void> {
    const job = (await this.#jobs.recall(turn.job))?.job;
    const sequences = rows.map(({ sequence }) => sequence);
    const fields = {
      ...turn,
      source: job?.source ?? 'default',
      dryRun: job?.dryRun ?? false,
      first: Math.min(...sequences),
      last: Math.max(...sequences),
      outcomes: await this.#packer.packOutcomes(chunkId(turn), rows),
      texts: await this.#packer.packTexts(chunkId(turn), rows),
    };
    if (await this.#connection.insert('ledger', { _id: chunkId(turn), ...fields })) return;
    await this.#change(turn, { $set: fields }, { committedAt: { $exists: false } });
  }

  // It has a document of its own, so that the chunk's results never wait for it.
  async keepProcess(plan: Plan, process: LoadProcess): Promise<void> {
    const _id = chunkId(plan);
    if (await this.#connection.insert('loadProcesses', { _id, process })) return;
    await this.#connection.patiently(() => this.#processes.replaceOne({ _id }, { process }));
  }

  async withdraw(plan: Plan): Promise<void> {
    await this.#change(plan, { $unset: { outcomes: 1, texts: 1 } });
  }

  async inDoubt(turn: ChunkTurn): Promise<Plan | undefined> {
    const takeOver = { $set: { holder: turn.holder } };
    const found: Partial<LoadedChunk> | null = await this.#connection.patiently(() =>
      this.#chunks.findOneAndUpdate({ _id: chunkId(turn) }, takeOver, { upsert: true }),
    );
    await this.#logs.catchUp(turn);
    if (!found?.outcomes) return undefined;
    const { failure, loader, committedAt } = found;
    const kept = await this.#connection.patiently(() => this.#processes.findOne({ _id: chunkId(turn) }));
    const rows = await this.#packer.unpack(found.outcomes, found.texts);
    const result = { rows, ...(failure && { failure }), ...(loader && { loader: JSON.parse(loader) }) };
    return { ...turn, rows, ...(kept && { process: kept.process }), ...(committedAt && { result }) };
  }

  /** The results go first, unseen. The one update of the job then makes them count. */
  async commit(plan: Plan, result: LoadResult): Promise<Job> {
    await this.#writeResults(plan, result);
    return this.#jobs.update(plan.job, (job) => commitChunk(job, plan, result.rows, result.failure));
  }

  async endPart(turn: ChunkTurn, failure?: Failure): Promise<Job> {
    await this.#logs.flush();
    return this.#jobs.update(
      turn.job,
      (job) => endPart(job, turn, failure),
      async ({ job, document }) =>
        job.target === 'catalogue' ? {} : appendResults(document, turn.part, this.reader.results(job.id, turn.part)),
    );
  }

  outcomes(job: string, filter: OutcomeFilter = {}): AsyncIterable<Outcome> {
    return this.reader.rows(job, filter, false);
  }

  rows(job: string, filter: OutcomeFilter = {}): AsyncIterable<LedgerRow> {
    return this.reader.rows(job, filter, true);
  }

  async *versions(job: string): AsyncIterable<Pick<HistoryRow, 'committedAt' | 'row'>> {
    for await (const { outcomes, texts, committedAt } of this.reader.chunksOf(job)) {
      for (const row of await this.#packer.unpack(outcomes, texts)) {
        if (isChange(row.status)) yield { committedAt: committedAt.toISOString(), row };
      }
    }
  }

  changes(from: Date, until: Date): AsyncIterable<CommittedChange> {
    return this.reader.changes(from, until);
  }

  history(name: string): AsyncIterable<HistoryRow> {
    return this.reader.history(name);
  }

  async dropVersions(job: string): Promise<void> {
    for await (const chunk of this.reader.chunksOf(job)) {
      const rows = await this.#packer.unpack(chunk.outcomes, chunk.texts);
      const texts = await this.#packer.packTexts(
        chunk._id,
        rows.map(({ before, after, ...row }) => row),
      );
      await this.#change(chunk, { $set: { texts } });
      await this.#packer.dropPiecesExcept(chunk._id, chunk.outcomes, texts);
    }
  }

  async #writeResults(plan: Plan, { rows, failure, loader }: LoadResult): Promise<void> {
    const differ = (key?: keyof LedgerRow): boolean =>
      rows.some((row, index) => (key ? row[key] !== plan.rows[index]?.[key] : row !== plan.rows[index]));
    const $set = {
      outcomes: differ() ? await this.#packer.packOutcomes(chunkId(plan), rows) : undefined,
      texts:
        differ('before') || differ('after') || differ('original')
          ? await this.#packer.packTexts(chunkId(plan), rows)
          : undefined,
      statuses: [...new Set(rows.map(({ status }) => status))],
      stems: [...new Set(rows.flatMap(({ id }) => (id === null ? [] : stemOf(searchName(id)))))],
      failure,
      loader: loader && JSON.stringify(loader),
      committedAt: new Date(),
    };
    await this.#change(plan, { $set });
    await this.#logs.add({ _id: chunkId(plan), job: plan.job, ...$set });
  }

  async #change(turn: ChunkTurn, update: Document, condition: Document = {}): Promise<void> {
    const filter = { ...own(turn), ...condition };
    const { matchedCount } = await this.#connection.patiently(() => this.#chunks.updateOne(filter, update));
    if (matchedCount === 0) throw takenOver(turn);
  }
}

function own(turn: ChunkTurn): { _id: string; holder: string } {
  return { _id: chunkId(turn), holder: turn.holder };
}

function takenOver({ job }: ChunkTurn): LeaseLost {
  return new LeaseLost(`job ${job} was taken over by another process`);
}
