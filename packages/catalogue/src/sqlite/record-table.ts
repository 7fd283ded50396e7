import type { Database, SqlValue } from '@accession/disk';
import { type Format, keysOfText, type MatchKeys, type RecordKey } from '@accession/records';
import type { Change, FoundRecord, HeldRecord, Lookup, RecordFilter } from '../catalogue.ts';

const PAGE = 250;
/** Longer texts are read one by one, since a page of them could be gigabytes. */
const LONGEST_IN_PAGE = 65_536;

export type HeldKey = Omit<HeldRecord, 'text' | 'keys'>;

type KeyColumns = [match: string | null, oai: string | null, base: string | null];

export class RecordTable {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  text(source: string, { format, id }: RecordKey): string | null {
    const select = 'SELECT text FROM records WHERE (source, format, id) = (?, ?, ?)';
    return this.#database.get<[Buffer]>(select, source, format, id)?.[0].toString() ?? null;
  }

  find(source: string, lookup: Lookup): FoundRecord[] {
    const [condition, ...values] =
      'by' in lookup ? [`${lookup.by} = ?`, lookup.key] : ['(format, id) = (?, ?)', lookup.format, lookup.id];
    const select = `SELECT format, id, text, match, oai, base FROM records WHERE source = ? AND ${condition} ORDER BY +id`;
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
    for (const { format, id, after, keys } of changes) {
      const row = [++number, source, format, id];
      if (after !== null) {
        const { match = null, oai = null, base = null } = keys ?? keysOfText(format, after);
        written.push([...row, Buffer.from(after), match, oai, base]);
        continue;
      }
      database.run('DELETE FROM records WHERE (source, format, id) = (?, ?, ?)', source, format, id);
      database.run('INSERT OR REPLACE INTO removals VALUES (?, ?, ?, ?)', ...row);
    }
    database.insertAll('INSERT OR REPLACE INTO records', written);
    database.run('UPDATE catalogue SET revision = hex(randomblob(16)), number = ?', number);
  }

  /** The next page in order of source, format and id. A text that is unfit for a page is `null`. */
  recordsAfter(
    last: Readonly<Record<keyof HeldKey, string>>,
  ): (Omit<HeldRecord, 'text'> & { readonly text: string | null })[] {
    // The driver gives text faster than bytes, but would cut it at a NUL.
    const isUnfit = `length(text) > ${LONGEST_IN_PAGE} OR instr(text, x'00')`;
    const select = `SELECT source, format, id, iif(${isUnfit}, NULL, CAST(text AS TEXT)), match, oai, base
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

function keysIn([match, oai, base]: KeyColumns): MatchKeys {
  return { match: match ?? undefined, oai: oai ?? undefined, base: base ?? undefined };
}
