import type { Database, SqlValue } from '@accession/disk';
import { type Format, keysOfText, type MatchKeys, MOST_SHARING } from '@accession/records';
import type { Change, FoundRecord, HeldRecord, Lookup, RecordFilter } from '../catalogue.ts';
import { TextBlocks, type TextPlace } from './text-blocks.ts';

const PAGE = { records: 250, bytes: 4 * 1024 * 1024 };

export type HeldKey = Omit<HeldRecord, 'text' | 'keys'>;

type Row = [
  source: string,
  format: Format,
  id: string,
  ...TextPlace,
  match: string | null,
  oai: string | null,
  base: string | null,
  numbers: string | null,
];

const ROW = 'source, format, records.id, block, start, length, match, oai, base, numbers';

/** What each lookup finds, after its place in the list. */
const SELECT_BY = {
  id: `SELECT given.value ->> 0, ${ROW} FROM json_each(?2) AS given
    CROSS JOIN records ON (source, format, records.id) = (?1, given.value ->> 1, given.value ->> 2)`,
  match: `SELECT given.value ->> 0, ${ROW} FROM json_each(?2) AS given
    CROSS JOIN records ON source = ?1 AND match = given.value ->> 1 ORDER BY +records.id`,
  oai: `SELECT given.value ->> 0, ${ROW} FROM json_each(?2) AS given
    CROSS JOIN records ON source = ?1 AND oai = given.value ->> 1 ORDER BY +records.id`,
};

/** The rows of `numbers` for the MARC records of a source that have these ids. */
const NUMBERS_OF = `
  SELECT source, own.value, records.id FROM json_each(?2) AS given
  CROSS JOIN records ON (source, format, records.id) = (?1, 'marc', given.value)
  CROSS JOIN json_each(records.numbers) AS own`;

const IDS_BY_NUMBER = `
  SELECT value, (SELECT json_group_array(id) FROM (
    SELECT id FROM numbers WHERE source = ?1 AND numbers.key = given.value ORDER BY id LIMIT ${MOST_SHARING + 1}))
  FROM json_each(?2) AS given WHERE EXISTS (SELECT 1 FROM numbers WHERE source = ?1 AND numbers.key = given.value)`;

const DELETE_RECORDS = `
  DELETE FROM records WHERE number IN (
    SELECT number FROM json_each(?2) AS given
    CROSS JOIN records ON (source, format, records.id) = (?1, given.value ->> 0, given.value ->> 1))
  RETURNING block`;

export class RecordTable {
  readonly #database: Database;
  readonly #blocks: TextBlocks;

  constructor(database: Database) {
    this.#database = database;
    this.#blocks = new TextBlocks(database);
  }

  /** A call to the driver costs more than a lookup does, so there is one call for each kind of lookup. */
  find(source: string, lookups: readonly Lookup[]): FoundRecord[][] {
    return this.#database.snapshot(() => {
      const found = lookups.map((): FoundRecord[] => []);
      for (const [by, given] of Object.entries(this.#grouped(source, lookups))) {
        if (given.length === 0) continue;
        const rows = this.#database.all<[number, ...Row]>(
          SELECT_BY[by as keyof typeof SELECT_BY],
          source,
          JSON.stringify(given),
        );
        for (const [index, ...row] of rows) found[index]?.push(this.#recordIn(row));
      }
      return found;
    });
  }

  /** The match keys that several records of a source have. */
  sharedKeys(): [source: string, match: string][] {
    return this.#database.all(
      'SELECT source, match FROM records WHERE match IS NOT NULL GROUP BY 1, 2 HAVING count(*) > 1',
    );
  }

  /** Needs a transaction. */
  write(source: string, changes: readonly Change[]): void {
    if (changes.length === 0) return;
    const database = this.#database;
    const marcIds = JSON.stringify(changes.filter(({ format }) => format === 'marc').map(({ id }) => id));
    database.run(`DELETE FROM numbers WHERE (source, key, id) IN (${NUMBERS_OF})`, source, marcIds);
    const keys = JSON.stringify(changes.map(({ format, id }) => [format, id]));
    this.#blocks.removeUnused(database.all<[number]>(DELETE_RECORDS, source, keys).flat());

    let { number } = this.revision();
    const written = changes.filter((change): change is Change & { after: string } => change.after !== null);
    const places = this.#blocks.add(
      number + 1,
      written.map(({ after }) => after),
    );
    const records = written.map(({ format, id, after, keys = keysOfText(format, after) }, index): SqlValue[] => {
      const { match = null, oai = null, base = null, numbers } = keys;
      const place = places[index] as TextPlace;
      return [++number, source, format, id, ...place, match, oai, base, numbers ? JSON.stringify(numbers) : null];
    });
    const removals = changes
      .filter(({ after }) => after === null)
      .map(({ format, id }) => [++number, source, format, id]);
    database.insertAll('INSERT INTO records', records);
    database.insertAll('INSERT OR REPLACE INTO removals', removals);
    database.run(`INSERT INTO numbers ${NUMBERS_OF}`, source, marcIds);
    database.run('UPDATE catalogue SET revision = hex(randomblob(16)), number = ?', number);
  }

  /** The next page in order of source, format and id. */
  recordsAfter({ source, format, id }: Readonly<Record<keyof HeldKey, string>>): HeldRecord[] {
    const select = `SELECT ${ROW} FROM records WHERE (source, format, id) > (?, ?, ?) ORDER BY 1, 2, 3 LIMIT ${PAGE.records}`;
    return this.#database.snapshot(() => {
      const page: HeldRecord[] = [];
      let bytes = 0;
      for (const row of this.#database.all<Row>(select, source, format, id)) {
        page.push(this.#recordIn(row));
        bytes += row[5];
        if (bytes >= PAGE.bytes) break;
      }
      return page;
    });
  }

  /** The next page of the records that were written or removed, in the order that they were. */
  changedAfter(number: number): (HeldKey & { readonly number: number })[] {
    const select = `SELECT number, source, format, id FROM records WHERE number > ?
      UNION ALL SELECT number, source, format, id FROM removals WHERE number > ? ORDER BY 1 LIMIT ${PAGE.records}`;
    const rows = this.#database.all<[number, string, Format, string]>(select, number, number);
    return rows.map(([number, source, format, id]) => ({ number, source, format, id }));
  }

  count({ source, format }: RecordFilter): number {
    const count = 'SELECT count(*) FROM records WHERE source = coalesce(?, source) AND format = coalesce(?, format)';
    return this.#database.get<[number]>(count, source ?? null, format ?? null)?.[0] ?? 0;
  }

  sources(): string[] {
    return this.#database.all<[string]>('SELECT DISTINCT source FROM records').flat();
  }

  /** The revision is random, so that it also differs from that of a catalogue which was removed and filled again. */
  revision(): { revision: string; number: number } {
    const [revision = '', number = 0] =
      this.#database.get<[string, number]>('SELECT revision, number FROM catalogue') ?? [];
    return { revision, number };
  }

  /** The lookups as the queries of `SELECT_BY` take them. One by a number becomes one for each id that has the number. */
  #grouped(source: string, lookups: readonly Lookup[]): Record<keyof typeof SELECT_BY, (string | number)[][]> {
    const numbers = lookups.flatMap((lookup) => ('by' in lookup && lookup.by === 'number' ? lookup.key : []));
    const idsByNumber = new Map(this.#database.all<[string, string]>(IDS_BY_NUMBER, source, JSON.stringify(numbers)));
    const groups: Record<keyof typeof SELECT_BY, (string | number)[][]> = { id: [], match: [], oai: [] };
    for (const [index, lookup] of lookups.entries()) {
      if (!('by' in lookup)) groups.id.push([index, lookup.format, lookup.id]);
      else if (lookup.by !== 'number') groups[lookup.by].push([index, lookup.key]);
      else {
        const ids: string[] = JSON.parse(idsByNumber.get(lookup.key) ?? '[]');
        if (ids.length <= MOST_SHARING) groups.id.push(...ids.map((id) => [index, 'marc', id]));
      }
    }
    return groups;
  }

  #recordIn([source, format, id, block, start, length, match, oai, base, numbers]: Row): HeldRecord {
    const keys: MatchKeys = { match: match ?? undefined, oai: oai ?? undefined, base: base ?? undefined };
    const text = this.#blocks.text(block, start, length);
    return { source, format, id, text, keys: numbers === null ? keys : { ...keys, numbers: JSON.parse(numbers) } };
  }
}
