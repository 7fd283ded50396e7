import type { StoreFormat } from '@accession/disk';
import { UNCHANGED } from '../catalogue.ts';

const MARKS = `CREATE TABLE marks (
  source TEXT PRIMARY KEY, step INTEGER NOT NULL, chunk TEXT NOT NULL, lease INTEGER NOT NULL)`;

// Every write gives a record a higher number than any before it, so a reader can ask what has changed.
export const FORMAT: StoreFormat = {
  name: 'the catalogue',
  version: 2,
  schema: `
    CREATE TABLE records (
      number INTEGER PRIMARY KEY, source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL, text BLOB NOT NULL);
    CREATE UNIQUE INDEX records_by_key ON records (source, format, id);
    CREATE TABLE removals (
      number INTEGER PRIMARY KEY, source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL,
      UNIQUE (source, format, id));
    CREATE TABLE catalogue (revision TEXT NOT NULL, number INTEGER NOT NULL, identity TEXT);
    INSERT INTO catalogue VALUES ('${UNCHANGED}', 0, NULL);
    ${MARKS}`,
  migrations: [
    // A process that opened format 1 would write without marks. Each of its writes needs the table `revision`.
    (database) =>
      database.exec(`
        ALTER TABLE revision RENAME TO catalogue;
        ALTER TABLE catalogue RENAME COLUMN mark TO revision;
        ALTER TABLE catalogue ADD COLUMN identity TEXT;
        ${MARKS}`),
  ],
};
