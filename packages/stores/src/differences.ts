/*
 * Compares the catalogue with the ledger, in scratch files so that memory stays flat.
 *
 * The feed is replayed up to its present head, which gives the version that each record should have. Each record of the
 * catalogue is then compared with that version and struck off. Whatever is left over is missing from the catalogue.
 * Jobs may go on loading meanwhile, so at the end, each difference that a planned or newly committed chunk could
 * explain is marked as `loading`.
 */
import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { type Database, openScratchDatabase } from '@accession/disk';
import { CurrentVersions } from '@accession/history';
import { isChange, type JobStore } from '@accession/jobs';
import type { Format, MatchKeys, RecordKey } from '@accession/records';
import { inBatches } from '@accession/service';
import type { Stores } from './out-of-step.ts';

/** A record that the catalogue does not hold as the ledger has it. `null` is no record. */
export interface Difference extends RecordKey {
  readonly source: string;
  readonly held: string | null;
  /** `undefined` where there should be a record, and format 1 has pruned its text. */
  readonly expected: string | null | undefined;
  /** The match keys of the expected version, if the ledger has them. */
  readonly keys?: MatchKeys | undefined;
}

export interface ComparingOptions {
  readonly scratch: string;
  readonly signal: AbortSignal;
  /** Whether to accept the catalogue's text of a record whose text the ledger has pruned. By default it is accepted. */
  readonly trustsHeldText?: (source: string) => boolean;
}

type Row = [
  source: string,
  format: Format,
  id: string,
  held: Buffer | null,
  expected: Buffer | number | null,
  keys: string,
];

// `expected` is `PRUNED` where the text is pruned. `known` has a digest of each version that the ledger has ever had. A pruned
// version could have been any text, so it stands there under a digest of its key alone.
const SCHEMA = `
  CREATE TABLE differences (
    source TEXT, format TEXT, id TEXT, held BLOB, expected, keys TEXT,
    digest TEXT, pruned_digest TEXT, loading INTEGER, UNIQUE (source, format, id)
  );
  CREATE TABLE known (digest TEXT PRIMARY KEY) WITHOUT ROWID; BEGIN`;
const PRUNED = 0;
const BATCH = {
  items: 500,
  size: 4 << 20,
  sizeOf: ({ held, expected }: Difference): number => (held?.length ?? 0) + (expected?.length ?? 0),
};

/** Every difference between the catalogue and the ledger, in a scratch file. */
export class Differences {
  /** How many records the catalogue holds. */
  records = 0;
  readonly #database: Database;

  static async between(stores: Stores, options: ComparingOptions): Promise<Differences> {
    const differences = new Differences(await openScratchDatabase(options.scratch, SCHEMA));
    try {
      const head = await stores.jobs.feed.head();
      await differences.#compare(stores, head, options);
      await differences.#markLoading(stores.jobs, head);
      return differences;
    } catch (error) {
      differences.close();
      throw error;
    }
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  /** The number of differences in each source that has any. */
  counts(): Map<string, number> {
    return new Map(this.#database.all<[string, number]>('SELECT source, count(*) FROM differences GROUP BY 1'));
  }

  /** Like `counts`, without the records that a job was loading during the comparison. Those differ for a good reason. */
  countsExceptLoading(): Map<string, number> {
    return new Map(
      this.#database.all<[string, number]>('SELECT source, count(*) FROM differences WHERE NOT loading GROUP BY 1'),
    );
  }

  /** The sources that hold a version which the ledger has never had. */
  sourcesAhead(): string[] {
    const select = `SELECT DISTINCT source FROM differences
      WHERE held IS NOT NULL AND NOT loading AND digest NOT IN known AND pruned_digest NOT IN known`;
    return this.#database.all<[string]>(select).flat();
  }

  /** One source's differences, a few hundred at a time. */
  async *batchesOf(source: string, { exceptLoading = false } = {}): AsyncIterable<Difference[]> {
    for await (const batch of inBatches(this.#list(source, exceptLoading), BATCH)) {
      yield batch;
      await setImmediate();
    }
  }

  /** The number of differences whose expected text has been pruned. */
  countPruned(): number {
    return this.#database.get<[number]>('SELECT count(*) FROM differences WHERE expected IS ?', PRUNED)?.[0] ?? 0;
  }

  close(): void {
    this.#database.close();
  }

  *#list(source: string, exceptLoading: boolean): Iterable<Difference> {
    const select = `SELECT source, format, id, held, expected, keys FROM differences
      WHERE (source, format, id) > (?, ?, ?) ${exceptLoading ? 'AND NOT loading' : ''} ORDER BY 1, 2, 3 LIMIT 1`;
    let row = this.#database.get<Row>(select, source, '', '');
    while (row?.[0] === source) {
      const [, format, id, held, expected, keys] = row;
      yield {
        source,
        format,
        id,
        held: held?.toString() ?? null,
        expected: expected === PRUNED ? undefined : (expected?.toString() ?? null),
        keys: JSON.parse(keys) ?? undefined,
      };
      row = this.#database.get<Row>(select, source, format, id);
    }
  }

  async #compare({ jobs, catalogue }: Stores, head: number, options: ComparingOptions): Promise<void> {
    const { scratch, signal, trustsHeldText = () => true } = options;
    const current = await CurrentVersions.open(scratch);
    try {
      await current.read(jobs.feed, { after: 0, until: head, withTexts: true }, signal, (change) => {
        if (change.status !== 'deleted')
          this.#database.run('INSERT OR IGNORE INTO known VALUES (?)', digestOf(change, change.after));
      });
      for await (const record of catalogue.records()) {
        signal.throwIfAborted();
        this.records += 1;
        const version = current.get(record.source, record);
        current.remove(record.source, record);
        const hasItsText = version?.text === undefined ? trustsHeldText(record.source) : version.text === record.text;
        if (version && hasItsText && version.keys?.base === record.keys.base) continue;
        this.#add({ ...record, held: record.text, expected: version ? version.text : null, keys: version?.keys });
      }
      for await (const version of current.list()) this.#add({ ...version, held: null, expected: version.text });
    } finally {
      current.close();
    }
  }

  #add(difference: Difference): void {
    const { source, format, id, held, expected } = difference;
    const texts = [held, expected].map((text) =>
      typeof text === 'string' ? Buffer.from(text) : text === null ? null : PRUNED,
    );
    const digests = [digestOf(difference, held ?? ''), digestOf(difference, undefined)];
    this.#database.run(
      'INSERT INTO differences VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)',
      source,
      format,
      id,
      ...texts,
      JSON.stringify(difference.keys ?? null),
      ...digests,
    );
  }

  /** A chunk is planned before it is loaded and in the feed afterwards, so looking in this order misses none. */
  async #markLoading(jobs: JobStore, head: number): Promise<void> {
    const mark = 'UPDATE differences SET loading = 1 WHERE (source, format, id) = (?, ?, ?)';
    for (const [source, { planned }] of await jobs.ledger.marks()) {
      for (const { status, format, id } of planned ? await jobs.ledger.outcomesOfStep(source, planned.step) : []) {
        if (isChange(status)) this.#database.run(mark, source, format, id);
      }
    }
    for await (const { source, format, id } of jobs.feed.read({ after: head }))
      this.#database.run(mark, source, format, id);
  }
}

function digestOf({ source, format, id }: RecordKey & { readonly source: string }, text: string | undefined): string {
  return hash('sha256', `${JSON.stringify([source, format, id, text === undefined])}${text}`, 'base64').slice(0, 22);
}
