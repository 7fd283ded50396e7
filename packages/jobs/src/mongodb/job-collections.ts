import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Collection, Document } from 'mongodb';
import type { Job, Priority } from '../model/job.ts';
import { LeaseLost, OPEN_PART_STATES } from '../model/transitions.ts';
import type { JobFilter } from '../store.ts';
import type { Connection } from './connection.ts';
import { changedFields, type JobDocument, newDocument, OPERATIONS, PROJECTION, STATES, toJob } from './job-document.ts';

export interface StoredJob {
  readonly job: Job;
  readonly document: JobDocument;
  /** When it came from the server, by `performance.now()`. */
  readonly readAt: number;
}

/** More of an update, for the same write as a transition. */
export type Addition = (stored: StoredJob) => Promise<{ readonly $set?: Document; readonly $push?: Document }>;

const PRIORITIES: readonly Priority[] = ['prio', 'bulk'];
/** A producer may add to its job without changing a state, which our conditional writes would not notice. */
const REREAD_AFTER_MS = 1000;
const PART_STATE_PATHS = OPERATIONS.map((operation) => `importJobState.${operation}`);

const OPEN_STATES = Object.keys(STATES).filter((state) => !['DONE', 'ERROR', 'ABORT'].includes(state));

const UNFINISHED = [
  { queueItemState: { $in: OPEN_STATES } },
  ...PART_STATE_PATHS.map((path) => ({ queueItemState: 'ABORT', [path]: { $in: OPEN_PART_STATES } })),
  { queueItemState: 'ABORT', 'importJobState.CREATE': null, importJobState: null, operation: { $in: OPERATIONS } },
];

/** The collections `prio` and `bulk`. */
export class JobCollections {
  readonly #connection: Connection;
  /** The job last written. An importer writes the same one again and again, and this spares a read each time. */
  #latest: StoredJob | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async makeIndexes(): Promise<void> {
    const byState = Object.fromEntries(['queueItemState', ...PART_STATE_PATHS].map((path) => [path, 1]));
    const byRequest = ['key', 'source', 'target'].map((name) => ({ [`accession.request.${name}`]: 1 }));
    const indexes = [{ correlationId: 1 }, ...byRequest, { creationTime: 1, _id: 1 }, byState];
    await Promise.all(
      PRIORITIES.flatMap((name) => indexes.map((keys) => this.#connection.index(name, keys as Document))),
    );
  }

  async add(job: Job): Promise<void> {
    const insert = { $setOnInsert: newDocument(job) };
    await this.#connection.patiently(() =>
      this.#collection(job.priority).updateOne({ correlationId: job.id }, insert, { upsert: true }),
    );
  }

  async find(id: string): Promise<StoredJob | undefined> {
    return (await this.#select(PRIORITIES, { correlationId: id }))[0];
  }

  /** The job as we last saw it, which is good for what never changes in it. */
  async recall(id: string): Promise<StoredJob | undefined> {
    return this.#latest?.job.id === id ? this.#latest : this.find(id);
  }

  async list({ key, source, target, priority, idPrefix, unfinished, last }: JobFilter): Promise<Job[]> {
    if (unfinished && priority && !(await this.#mayHaveUnfinished(priority))) return [];
    const query = {
      'accession.request.key': key,
      // Another producer's job has no request of ours, and reads as one for the defaults.
      'accession.request.source': source === 'default' ? { $in: [source, null] } : source,
      'accession.request.target': target === 'record-load-api' ? { $in: [target, null] } : target,
      correlationId: idPrefix === undefined ? undefined : { $gte: idPrefix, $lt: `${idPrefix}\u{10ffff}` },
      $or: unfinished && UNFINISHED,
    };
    const jobs = (await this.#select(priority ? [priority] : PRIORITIES, query, last)).map(({ job }) => job);
    return jobs.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt)).slice(-(last ?? jobs.length));
  }

  /** Writes only if nobody has changed the job's states since it was read, and otherwise reads it and tries again. */
  async update(id: string, transition: (job: Job) => Job, addition?: Addition): Promise<Job> {
    const revision = randomUUID();
    const isRecent = this.#latest?.job.id === id && performance.now() - this.#latest.readAt < REREAD_AFTER_MS;
    let recalled = isRecent && !addition ? this.#latest : undefined;
    for (; ; recalled = undefined) {
      const stored = recalled ?? (await this.find(id));
      if (!stored) throw new LeaseLost(`there is no job ${id}`);
      // Our write went through, and only its answer was lost.
      if (stored.document.accession?.revision === revision) return stored.job;
      let next: Job;
      try {
        next = transition(stored.job);
      } catch (error) {
        if (recalled) continue;
        throw error;
      }
      const fields = { ...changedFields(stored.document, stored.job, next), 'accession.revision': revision };
      const { $set, $push } = (await addition?.(stored)) ?? {};
      if (!(await this.#writeIfUnchanged(stored, { $set: { ...fields, ...$set }, $push }))) continue;
      this.#latest = storedJob(withFields(stored.document, fields), next.priority, stored.readAt);
      return this.#latest.job;
    }
  }

  async isUnchanged(job: Job): Promise<boolean> {
    if (this.#latest?.job !== job) return false;
    const { document } = this.#latest;
    const projection = { queueItemState: 1, importJobState: 1, 'accession.revision': 1 };
    const found = await this.#connection.patiently(() =>
      this.#collection(job.priority).findOne<JobDocument>({ _id: document._id }, { projection }),
    );
    return found !== null && isDeepStrictEqual(statesOf(found), statesOf(document));
  }

  /** Importers ask for prio jobs ten times a second, mostly in vain. This costs the server a third of the full query. */
  async #mayHaveUnfinished(priority: Priority): Promise<boolean> {
    const query = { queueItemState: { $in: [...OPEN_STATES, 'ABORT'] } };
    const options = { projection: { _id: 1 } };
    return (await this.#connection.patiently(() => this.#collection(priority).findOne(query, options))) !== null;
  }

  async #writeIfUnchanged({ job, document }: StoredJob, update: Document): Promise<boolean> {
    const unchanged = { _id: document._id, ...statesOf(document) };
    const { matchedCount } = await this.#connection.patiently(() =>
      this.#collection(job.priority).updateOne(unchanged, update, { hint: '_id_' }),
    );
    return matchedCount > 0;
  }

  async #select(priorities: readonly Priority[], query: Document, last?: number): Promise<StoredJob[]> {
    const select = async (priority: Priority): Promise<StoredJob[]> => {
      // Sorting in the server would tempt it to walk the index of times, and not that of the query.
      const options = last === undefined ? {} : { sort: { creationTime: -1, _id: -1 } as const, limit: last };
      const found = await this.#connection.patiently(() =>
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

/** What any change of a job's state shows in, as a query. */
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
