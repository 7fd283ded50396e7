/*
 * Melinda's services write to the same job documents as Accession does, and take no lease. So every update here is
 * optimistic: it reads the document, applies a pure transition, and writes the changed fields on the condition that the
 * states and our `revision` are still as they were read. If they are not, it starts again. Each write stores a new
 * `revision`, which also shows whether a write whose answer was lost went through.
 */
import { randomUUID } from 'node:crypto';
import {
  isForCatalogue,
  type Job,
  type JobFilter,
  LeaseLost,
  OPEN_PART_STATES,
  type Operation,
  type Priority,
} from '@accession/jobs';
import type { ChunkResults, Connection, JobDocuments, ReportedChunk } from '@accession/jobs/mongodb';
import type { Collection, Document } from 'mongodb';
import { RECORD_LOAD_API } from '../request.ts';
import { changedFields, type JobDocument, newDocument, OPERATIONS, PROJECTION, STATES, toJob } from './job-document.ts';
import { nextJobNumber, numberJobsOfFormat1 } from './job-numbers.ts';
import { appendResults, logReport } from './job-results.ts';

interface StoredJob {
  readonly job: Job;
  readonly document: JobDocument;
  /** When it came from the server, by `performance.now()`. */
  readonly readAt: number;
}

/** More of an update, for the same write as a transition. */
type Addition = (stored: StoredJob) => Promise<{ readonly $set?: Document; readonly $push?: Document }>;

const PRIORITIES: readonly Priority[] = ['prio', 'bulk'];
/** Melinda may add to its job without changing a state, which our conditional writes would not notice. */
const REREAD_AFTER_MS = 1000;
const PART_STATE_PATHS = OPERATIONS.map((operation) => `importJobState.${operation}`);

const LATEST_FIRST = { 'accession.number': -1, creationTime: -1, _id: -1 } as const;

const OPEN_STATES = Object.keys(STATES).filter((state) => !['DONE', 'ERROR', 'ABORT'].includes(state));

const UNFINISHED = [
  { queueItemState: { $in: OPEN_STATES } },
  ...PART_STATE_PATHS.map((path) => ({ queueItemState: 'ABORT', [path]: { $in: OPEN_PART_STATES } })),
  { queueItemState: 'ABORT', 'importJobState.CREATE': null, importJobState: null, operation: { $in: OPERATIONS } },
];

/** Melinda's collections `prio` and `bulk`, which hold its jobs and ours. */
export class JobCollections implements JobDocuments {
  readonly #connection: Connection;
  /** The job last written. An importer writes the same one again and again, and this spares a read each time. */
  #latest: StoredJob | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async makeIndexes(): Promise<void> {
    const byState = Object.fromEntries(['queueItemState', ...PART_STATE_PATHS].map((path) => [path, 1]));
    const byRequest = ['key', 'source', 'target'].map((name) => ({ [`accession.request.${name}`]: 1 }));
    const inOrder = { 'accession.number': 1, creationTime: 1, _id: 1 };
    const ofSource = { 'accession.request.source': 1, 'accession.request.dryRun': 1 };
    const byOrigin = { ...ofSource, 'accession.origin.kind': 1, 'accession.origin.name': 1, ...inOrder };
    const indexes = [{ correlationId: 1 }, ...byRequest, inOrder, { ...ofSource, ...inOrder }, byOrigin, byState];
    await Promise.all(
      PRIORITIES.flatMap((name) => indexes.map((keys) => this.#connection.index(name, keys as Document))),
    );
  }

  migrateFromFormat1(): Promise<void> {
    return numberJobsOfFormat1(this.#connection);
  }

  async add(unnumbered: Job): Promise<Job> {
    const job = { ...unnumbered, number: await nextJobNumber(this.#connection) };
    const insert = { $setOnInsert: newDocument(job) };
    await this.#connection.retryWhileAway(() =>
      this.#collection(job.priority).updateOne({ correlationId: job.id }, insert, { upsert: true }),
    );
    return job;
  }

  async get(id: string): Promise<Job | undefined> {
    return (await this.#find(id))?.job;
  }

  async list(filter: JobFilter = {}): Promise<Job[]> {
    const { key, source, target, priority, idPrefix, unfinished, real, kind, name, after, last } = filter;
    if (unfinished && priority && !(await this.#mayHaveUnfinished(priority))) return [];
    const query = {
      'accession.request.key': key,
      // Melinda's job has no request of ours, and reads as one for the defaults.
      'accession.request.source': source === 'default' ? { $in: [source, null] } : source,
      'accession.request.target': target === RECORD_LOAD_API ? { $in: [target, null] } : target,
      'accession.request.dryRun': real && false,
      'accession.origin.kind': kind,
      'accession.origin.name': name,
      correlationId: idPrefix === undefined ? undefined : { $gte: idPrefix, $lt: `${idPrefix}\u{10ffff}` },
      $or: unfinished && UNFINISHED,
    };
    const ours = { ...query, 'accession.number': { $gt: after ?? 0 } };
    const melindas = { ...query, 'accession.number': null };
    // The server can sort our jobs by number and Melinda's by time, but not the two together.
    const queries = after !== undefined || real ? [ours] : last === undefined ? [query] : [ours, melindas];
    const found = await Promise.all(queries.map((one) => this.#select(priority ? [priority] : PRIORITIES, one, last)));
    const jobs = found.flat().map(({ job }) => job);
    return jobs.sort((a, b) => a.number - b.number).slice(-(last ?? jobs.length));
  }

  async sources(): Promise<string[]> {
    const path = 'accession.request.source';
    const inEach = PRIORITIES.map((priority) =>
      this.#connection.retryWhileAway(() =>
        this.#collection(priority).distinct(path, { [path]: { $gte: '' }, 'accession.request.dryRun': { $ne: true } }),
      ),
    );
    return [...new Set<string>((await Promise.all(inEach)).flat())];
  }

  update(id: string, transition: (job: Job) => Job): Promise<Job> {
    return this.#update(id, transition);
  }

  updateWithResults(
    id: string,
    transition: (job: Job) => Job,
    part: Operation,
    results: () => AsyncIterable<ChunkResults>,
  ): Promise<Job> {
    return this.#update(id, transition, async ({ job, document }) =>
      isForCatalogue(job) ? {} : appendResults(document, part, results()),
    );
  }

  logReport(chunk: ReportedChunk): Promise<void> {
    return logReport(this.#connection, chunk);
  }

  async #find(id: string): Promise<StoredJob | undefined> {
    return (await this.#select(PRIORITIES, { correlationId: id }))[0];
  }

  /** Writes only if nobody has changed the job's states since it was read, and otherwise reads it and tries again. */
  async #update(id: string, transition: (job: Job) => Job, addition?: Addition): Promise<Job> {
    const revision = randomUUID();
    const isRecent = this.#latest?.job.id === id && performance.now() - this.#latest.readAt < REREAD_AFTER_MS;
    let cached = isRecent && !addition ? this.#latest : undefined;
    for (; ; cached = undefined) {
      const stored = cached ?? (await this.#find(id));
      if (!stored) throw new LeaseLost(`there is no job ${id}`);
      // Our write went through, and only its answer was lost.
      if (stored.document.accession?.revision === revision) return stored.job;
      let next: Job;
      try {
        next = transition(stored.job);
      } catch (error) {
        if (cached) continue;
        throw error;
      }
      const fields = { ...changedFields(stored.document, stored.job, next), 'accession.revision': revision };
      const { $set, $push } = (await addition?.(stored)) ?? {};
      if (!(await this.#writeIfUnchanged(stored, { $set: { ...fields, ...$set }, $push }))) continue;
      this.#latest = storedJob(withFields(stored.document, fields), next.priority, stored.readAt);
      return this.#latest.job;
    }
  }

  /** Importers ask for prio jobs ten times a second, mostly in vain. This costs the server a third of the full query. */
  async #mayHaveUnfinished(priority: Priority): Promise<boolean> {
    const query = { queueItemState: { $in: [...OPEN_STATES, 'ABORT'] } };
    const options = { projection: { _id: 1 } };
    return (await this.#connection.retryWhileAway(() => this.#collection(priority).findOne(query, options))) !== null;
  }

  async #writeIfUnchanged({ job, document }: StoredJob, update: Document): Promise<boolean> {
    const unchanged = { _id: document._id, ...statesOf(document) };
    const { matchedCount } = await this.#connection.retryWhileAway(() =>
      this.#collection(job.priority).updateOne(unchanged, update, { hint: '_id_' }),
    );
    return matchedCount > 0;
  }

  async #select(priorities: readonly Priority[], query: Document, last?: number): Promise<StoredJob[]> {
    const select = async (priority: Priority): Promise<StoredJob[]> => {
      // Without a limit the server is not asked to sort, since it might then choose the index of numbers over that of
      // the query.
      const options = last === undefined ? {} : { sort: LATEST_FIRST, limit: last };
      const found = await this.#connection.retryWhileAway(() =>
        this.#collection(priority)
          .find(query, { projection: PROJECTION, ...options })
          .toArray(),
      );
      // A document with no id names no queue, and a query for its id would match every job.
      return found
        .filter(({ correlationId }) => typeof correlationId === 'string')
        .sort((a, b) => (String(a._id) < String(b._id) ? -1 : 1))
        .map((found) => storedJob(found as JobDocument, priority, performance.now()));
    };
    return (await Promise.all(priorities.map(select))).flat();
  }

  #collection(priority: Priority): Collection {
    return this.#connection.collection(priority);
  }
}

/** A filter that matches the document only while its states and its revision are unchanged. */
function statesOf({ queueItemState, importJobState, accession }: JobDocument): Document {
  return {
    queueItemState,
    importJobState: { $eq: importJobState ?? null },
    'accession.revision': accession?.revision ?? null,
  };
}

function storedJob(document: JobDocument, priority: Priority, readAt: number): StoredJob {
  return { job: toJob(document, priority), document, readAt };
}

/** What `$set` makes of a document. */
function withFields(document: JobDocument, fields: Document): JobDocument {
  const set = (parent: Document | undefined, [name = '', ...rest]: string[], value: unknown): Document => ({
    ...parent,
    [name]: rest.length === 0 ? value : set(parent?.[name], rest, value),
  });
  return Object.entries(fields).reduce(
    (all, [path, value]) => set(all, path.split('.'), value) as JobDocument,
    document,
  );
}
