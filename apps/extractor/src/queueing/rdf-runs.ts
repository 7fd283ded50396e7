/*
 * A run is some triples of one subject, from one entry. It waits in the spool, and a row of the table `run` says where it
 * is and which record it belongs to.
 *
 * Most runs are plain: they have no blank node, note or flaw. A plain run is spooled as the text of a record, so the
 * record is ready if the delivery says no more of its subject. Any other run is spooled as JSON.
 */
import { flatRecordOf, isBlank, oaiIdStatedBy, type RdfRecord, type Triple, triplesIn } from '@accession/records';
import { inBatches } from '@accession/service';
import type { Scratch } from './scratch.ts';
import type { Span } from './spool.ts';

/** A run's `record` is its own subject at first, and later the subject that owns it. */
export const RUN_SCHEMA = `
  CREATE TABLE run (offset INTEGER PRIMARY KEY, length INTEGER, record TEXT, entry INTEGER, place TEXT DEFAULT 'only');
  CREATE INDEX run_by_record ON run (record)`;

const RUNS_AT_ONCE = 1000;
const BYTES_AT_ONCE = 128 * 1024;

const INSERT = `
  INSERT INTO run (offset, length, record, entry)
  SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM jsonb_each(?)`;

const WITH_SEVERAL_RUNS = `
  SELECT record, min(offset) FROM run WHERE record > ? GROUP BY record HAVING count(*) > 1 ORDER BY record`;

const MARK_PLACES = `
  UPDATE run SET place = iif(offset = given.value ->> 1, 'first', 'later')
  FROM json_each(?) AS given WHERE record = given.value ->> 0`;

const ALL_RUNS = `
  SELECT json_array(offset, length, record, entry, place) AS value FROM run
  WHERE offset > ? ORDER BY offset LIMIT ${RUNS_AT_ONCE}`;

const RUNS_OF_RECORD = `
  SELECT json_array(offset, length) AS value FROM run
  WHERE record = ? AND offset > ? ORDER BY offset LIMIT ${RUNS_AT_ONCE}`;

/** Its `place` is that among the runs of its record. */
type Row = readonly [...Span, record: string, entry: number, place: 'only' | 'first' | 'later'];

/** All the runs of one record. */
export interface Gathered {
  readonly subject: string;
  /** The entry of its first run. */
  readonly entry: number;
  /** Set where the record has one run, which is plain. */
  readonly text: RdfRecord | undefined;
  /** Reads the triples of one run after another. */
  runs(): Iterable<Triple[]>;
}

export class RdfRuns {
  readonly #scratch: Scratch;

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  /** Gives the run's offset, which is higher than that of any earlier run. */
  add(subject: string, triples: readonly Triple[], entry: number): number {
    const text = triples.every(isPlain) ? flatRecordOf(triples) : JSON.stringify(triples);
    const [offset, length] = this.#scratch.spool.append(Buffer.from(text));
    this.#scratch.insert(INSERT, [offset, length, subject, entry]);
    return offset;
  }

  takeBackFrom(offset: number): void {
    this.#scratch.database.run('DELETE FROM run WHERE offset >= ?', offset);
  }

  /** Every record, in the order of their first runs and some at a time. Call it once no run will move any more. */
  async *gather(): AsyncGenerator<Gathered[]> {
    for await (const page of this.#scratch.pages<[string, number]>(WITH_SEVERAL_RUNS, '')) {
      this.#scratch.database.run(MARK_PLACES, JSON.stringify(page));
    }
    for (const page of this.#pages<Row>(ALL_RUNS)) {
      for await (const rows of inBatches(page, { size: BYTES_AT_ONCE, sizeOf: ([, length]) => length })) {
        // The later runs are read too, since one call can read runs that have no gap between them.
        const runs = this.#scratch.spool.readAll(rows.map(([offset, length]) => [offset, length]));
        yield rows.map((row, index) => this.#gathered(row, runs[index] as Buffer)).filter((one) => one !== undefined);
      }
      await this.#scratch.turn();
    }
  }

  #gathered([, , subject, entry, place]: Row, bytes: Buffer): Gathered | undefined {
    if (place === 'later') return undefined;
    if (place === 'first') return { subject, entry, text: undefined, runs: () => this.#runsOf(subject) };
    const run = bytes.toString();
    return { subject, entry, text: isRecordText(run) ? run : undefined, runs: () => [triplesOf(run)] };
  }

  *#runsOf(subject: string): Generator<Triple[]> {
    for (const page of this.#pages<Span>(RUNS_OF_RECORD, subject)) {
      for (const span of page) yield triplesOf(this.#scratch.spool.read(span).toString());
    }
  }

  /** The query's last parameter is the offset that its rows must come after. */
  *#pages<T extends Span | Row>(sql: string, ...values: string[]): Generator<T[]> {
    for (let after: number | undefined = -1; after !== undefined; ) {
      const page: T[] = this.#scratch.list(sql, ...values, after);
      yield page;
      after = page[RUNS_AT_ONCE - 1]?.[0];
    }
  }
}

function isPlain(triple: Triple): boolean {
  const { subject, object, notes, flaw, oaiId } = triple;
  return !(notes || flaw || oaiId !== undefined || isBlank(subject) || isBlank(object) || oaiIdStatedBy(triple));
}

function isRecordText(run: string): boolean {
  return run.startsWith('<');
}

function triplesOf(run: string): Triple[] {
  return isRecordText(run) ? triplesIn(run) : JSON.parse(run);
}
