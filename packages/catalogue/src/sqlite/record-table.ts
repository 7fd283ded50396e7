import type { Database, SqlValue } from '@accession/disk';
import { type Format, keysOfText, type MatchKeys, MOST_SHARING, type RecordKey } from '@accession/records';
import type { Change, FoundRecord, HeldRecord, Lookup, RecordFilter } from '../catalogue.ts';

const PAGE = 250;
/** Longer texts are read one by one, since a page of them could be gigabytes. */
const LONGEST_IN_PAGE = 65_536;

export type HeldKey = Omit<HeldRecord, 'text' | 'keys'>;

type KeyColumns = [match: string | null, oai: string | null, base: string | null, numbers: string | null];

/** The rows of `numbers` for the MARC records of a source that have these ids. */
const NUMBERS_OF = `
  SELECT source, own.value, records.id FROM json_each(?2) AS given
  CROSS JOIN records ON (source, format, records.id) = (?1, 'marc', given.value)
  CROSS JOIN json_each(records.numbers) AS own`;

const IDS_BY_NUMBER = `
  SELECT value, (SELECT json_group_array(id) FROM (
    SELECT id FROM numbers WHERE source = ?1 AND numbers.key = given.value ORDER BY id LIMIT ${MOST_SHARING + 1}))
  FROM json_each(?2) AS given WHERE EXISTS (SELECT 1 FROM numbers WHERE source = ?1 AND numbers.key = given.value)`;

export class RecordTable {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  text(source: string, { format, id }: RecordKey): string | null {
    const select = 'SELECT text FROM records WHERE (source, format, id) = (?, ?, ?)';
    return this.#database.get<[Buffer]>(select, source, format, id)?.[0].toString() ?? null;
  }

  findAll(source: string, lookups: readonly Lookup[]): FoundRecord[][] {
    const numbers = lookups.flatMap((lookup) => ('by' in lookup && lookup.by === 'number' ? lookup.key : []));
    const idsByNumber = new Map(this.#database.all<[string, string]>(IDS_BY_NUMBER, source, JSON.stringify(numbers)));
    return lookups.map((lookup) => {
      if (!('by' in lookup) || lookup.by !== 'number') return this.find(source, lookup);
      const ids: string[] = JSON.parse(idsByNumber.get(lookup.key) ?? '[]');
      return ids.length > MOST_SHARING ? [] : ids.flatMap((id) => this.find(source, { format: 'marc', id }));
    });
  }

  /** By its id, its match key or its OAI identifier. */
  find(source: string, lookup: Lookup): FoundRecord[] {
    const [condition, ...values] =
      'by' in lookup ? [`${lookup.by} = ?`, lookup.key] : ['(format, id) = (?, ?)', lookup.format, lookup.id];
    const select = `SELECT format, id, text, match, oai, base, numbers FROM records
      WHERE source = ? AND ${condition} ORDER BY +id`;
    const rows = this.#database.all<[Format, string, Buffer, ...KeyColumns]>(select, source, ...values);
    return rows.map(([format, id, text, ...keys]) => ({
      source,
      format,
      id,
      text: text.toString(),
      keys: keysIn(keys),
    }));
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
    let { number } = this.revision();
    const written: SqlValue[][] = [];
    const ids = JSON.stringify(changes.flatMap(({ format, id }) => (format === 'marc' ? id : [])));
    database.run(`DELETE FROM numbers WHERE (source, key, id) IN (${NUMBERS_OF})`, source, ids);
    for (const { format, id, after, keys } of changes) {
      const row = [++number, source, format, id];
      if (after !== null) {
        const { match = null, oai = null, base = null, numbers } = keys ?? keysOfText(format, after);
        written.push([...row, Buffer.from(after), match, oai, base, numbers ? JSON.stringify(numbers) : null]);
        continue;
      }
      database.run('DELETE FROM records WHERE (source, format, id) = (?, ?, ?)', source, format, id);
      database.run('INSERT OR REPLACE INTO removals VALUES (?, ?, ?, ?)', ...row);
    }
    database.insertAll('INSERT OR REPLACE INTO records', written);
    database.run(`INSERT INTO numbers ${NUMBERS_OF}`, source, ids);
    database.run('UPDATE catalogue SET revision = hex(randomblob(16)), number = ?', number);
  }

  /** The next page in order of source, format and id. A text that is unfit for a page is `null`. */
  recordsAfter(
    last: Readonly<Record<keyof HeldKey, string>>,
  ): (Omit<HeldRecord, 'text'> & { readonly text: string | null })[] {
    // The driver gives text faster than bytes, but would cut it at a NUL.
    const isUnfit = `length(text) > ${LONGEST_IN_PAGE} OR instr(text, x'00')`;
    const select = `SELECT source, format, id, iif(${isUnfit}, NULL, CAST(text AS TEXT)), match, oai, base, numbers
      FROM records WHERE (source, format, id) > (?, ?, ?) ORDER BY 1, 2, 3 LIMIT ${PAGE}`;
    const rows = this.#database.all<[string, Format, string, string | null, ...KeyColumns]>(
      select,
      last.source,
      last.format,
      last.id,
    );
    return rows.map(([source, format, id, text, ...keys]) => ({ source, format, id, text, keys: keysIn(keys) }));
  }

  /** The next page of the records that were written or removed, in the order that they were. */
  changedAfter(number: number): (HeldKey & { readonly number: number })[] {
    const select = `SELECT number, source, format, id FROM records WHERE number > ?
      UNION ALL SELECT number, source, format, id FROM removals WHERE number > ? ORDER BY 1 LIMIT ${PAGE}`;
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
}

function keysIn([match, oai, base, numbers]: KeyColumns): MatchKeys {
  const keys = { match: match ?? undefined, oai: oai ?? undefined, base: base ?? undefined };
  return numbers === null ? keys : { ...keys, numbers: JSON.parse(numbers) };
}
