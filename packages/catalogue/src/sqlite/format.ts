import type { Database, StoreFormat } from '@accession/disk';
import type { Format } from '@accession/records';
import { type Change, UNCHANGED } from '../catalogue.ts';
import { RecordTable } from './record-table.ts';

const SINCE_FORMAT_2 = `
  CREATE TABLE records (
    number INTEGER PRIMARY KEY, source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL,
    block INTEGER NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL, match TEXT, oai TEXT, base TEXT, numbers TEXT);
  CREATE TABLE blocks (number INTEGER PRIMARY KEY, texts BLOB NOT NULL);
  CREATE UNIQUE INDEX records_by_id ON records (source, format, id);
  CREATE INDEX records_by_match ON records (source, match) WHERE match IS NOT NULL;
  CREATE INDEX records_by_oai ON records (source, oai) WHERE oai IS NOT NULL;
  CREATE TABLE numbers (source TEXT, key TEXT, id TEXT, PRIMARY KEY (source, key, id)) WITHOUT ROWID;
  CREATE TABLE marks (
  source TEXT PRIMARY KEY, step INTEGER NOT NULL, chunk TEXT NOT NULL, lease INTEGER NOT NULL)`;

// Every write gives a record a higher number than any before it, so a reader can ask what has changed.
export const FORMAT: StoreFormat = {
  name: 'the catalogue',
  version: 2,
  schema: `
    CREATE TABLE removals (
      number INTEGER PRIMARY KEY, source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL,
      UNIQUE (source, format, id));
    CREATE TABLE catalogue (revision TEXT NOT NULL, number INTEGER NOT NULL, identity TEXT);
    INSERT INTO catalogue VALUES ('${UNCHANGED}', 0, NULL);
    ${SINCE_FORMAT_2}`,
  migrations: [fromFormat1],
};

// A process that opened format 1 would write without marks. Each of its writes needs the table `revision`.
function fromFormat1(database: Database): void {
  database.exec(`
    ALTER TABLE revision RENAME TO catalogue;
    ALTER TABLE catalogue RENAME COLUMN mark TO revision;
    ALTER TABLE catalogue ADD COLUMN identity TEXT;
    ALTER TABLE records RENAME TO old_records;
    ${SINCE_FORMAT_2}`);
  const table = new RecordTable(database);
  const { revision } = table.revision();
  for (const [source] of database.all<[string]>('SELECT DISTINCT source FROM old_records')) {
    let page = pageOfFormat1(database, source, { format: '', id: '' });
    for (let last = page.at(-1); last; page = pageOfFormat1(database, source, last), last = page.at(-1))
      table.write(source, page);
  }
  database.run('UPDATE catalogue SET revision = ?', revision);
  database.exec('DROP TABLE old_records');
}

function pageOfFormat1(database: Database, source: string, last: { format: string; id: string }): Change[] {
  const select = `SELECT format, id, text FROM old_records WHERE source = ? AND (format, id) > (?, ?)
    ORDER BY format, id LIMIT 32`;
  return database
    .all<[Format, string, Buffer]>(select, source, last.format, last.id)
    .map(([format, id, text]) => ({ format, id, before: null, after: text.toString() }));
}
