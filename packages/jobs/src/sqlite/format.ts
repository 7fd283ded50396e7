import type { StoreFormat } from '@accession/disk';

export const FORMAT: StoreFormat = {
  name: 'the jobs and the ledger',
  version: 1,
  // Texts lie apart from outcomes, so that reading outcomes stays quick and old texts can be dropped.
  schema: `
    CREATE TABLE jobs (
      number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, key TEXT, finished INTEGER NOT NULL, job TEXT NOT NULL
    );
    CREATE INDEX jobs_by_key ON jobs (key);
    CREATE INDEX unfinished_jobs ON jobs (number) WHERE NOT finished;

    CREATE TABLE chunks (
      number INTEGER PRIMARY KEY, job INTEGER NOT NULL, part TEXT NOT NULL, chunk INTEGER NOT NULL, committed TEXT,
      process TEXT, UNIQUE (job, part, chunk)
    );
    CREATE INDEX chunks_by_commit ON chunks (committed);

    CREATE TABLE outcomes (
      number INTEGER PRIMARY KEY, job INTEGER NOT NULL, sequence INTEGER NOT NULL, chunk INTEGER NOT NULL,
      status TEXT NOT NULL, name TEXT, outcome TEXT NOT NULL,
      UNIQUE (job, sequence)
    );
    CREATE INDEX outcomes_by_chunk ON outcomes (chunk);
    CREATE INDEX outcomes_by_name ON outcomes (name);
    CREATE TABLE texts (outcome INTEGER PRIMARY KEY, before BLOB, after BLOB, syntax TEXT, original BLOB);

    CREATE TABLE leases (name TEXT PRIMARY KEY, holder TEXT NOT NULL, expires INTEGER NOT NULL)`,
};
