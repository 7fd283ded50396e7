import type { Database, StoreFormat } from '@accession/disk';
import { keysOfText } from '@accession/records';
import { UNCHANGED } from '../catalogue.ts';

const SINCE_FORMAT_2 = `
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
    CREATE TABLE records (
      number INTEGER PRIMARY KEY, source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL, text BLOB NOT NULL,
      match TEXT, oai TEXT, base TEXT, numbers TEXT);
    CREATE UNIQUE INDEX records_by_key ON records (source, format, id);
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
    ALTER TABLE records ADD COLUMN match TEXT;
    ALTER TABLE records ADD COLUMN oai TEXT;
    ALTER TABLE records ADD COLUMN base TEXT;
    ALTER TABLE records ADD COLUMN numbers TEXT`);
  const next = "SELECT number, text FROM records WHERE number > ? AND +format = 'marc' ORDER BY number LIMIT 1";
  for (let row = database.get<[number, Buffer]>(next, 0); row; row = database.get<[number, Buffer]>(next, row[0])) {
    const { match = null, numbers } = keysOfText('marc', row[1].toString());
    const update = 'UPDATE records SET match = ?, numbers = ? WHERE number = ?';
    database.run(update, match, numbers ? JSON.stringify(numbers) : null, row[0]);
  }
  database.exec(`${SINCE_FORMAT_2};
    INSERT INTO numbers SELECT source, value, records.id FROM records, json_each(records.numbers)`);
}
