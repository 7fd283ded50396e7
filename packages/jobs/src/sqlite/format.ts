import type { Database, StoreFormat } from '@accession/disk';
import type { Syntax } from '@accession/records';
import { type Format1Origin, originFromFormat1 } from '../format-1.ts';
import { CATALOGUE, type Job } from '../model/job.ts';
import { CHANGES, type LedgerRow } from '../model/outcome.ts';
import { RowTable } from './row-table.ts';

const SINCE_FORMAT_2 = `
  CREATE INDEX real_jobs_by_source ON jobs (json ->> 'source') WHERE NOT json ->> 'dryRun';
  CREATE INDEX real_jobs_by_origin ON jobs (json ->> 'source', json ->> '$.origin.kind', json ->> '$.origin.name')
    WHERE NOT json ->> 'dryRun';

  CREATE UNIQUE INDEX chunks_by_step ON chunks (source, step) WHERE step IS NOT NULL;
  CREATE UNIQUE INDEX feed ON chunks (position) WHERE position IS NOT NULL;
  CREATE INDEX chunks_by_sequence ON chunks (job, last);
  CREATE TABLE chunk_rows (chunk INTEGER PRIMARY KEY, outcomes BLOB NOT NULL, texts BLOB NOT NULL);
  CREATE TABLE stems (stem TEXT, chunk INTEGER, PRIMARY KEY (stem, chunk)) WITHOUT ROWID;

  CREATE TABLE leases (
    number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, holder TEXT NOT NULL, expires INTEGER NOT NULL
  );
  CREATE TABLE unedited (source TEXT NOT NULL, id TEXT NOT NULL, match TEXT, oai TEXT, texts BLOB NOT NULL, UNIQUE (source, id));
  CREATE INDEX withheld_by_match ON unedited (source, match) WHERE match IS NOT NULL;
  CREATE INDEX withheld_by_oai ON unedited (source, oai) WHERE oai IS NOT NULL;
  CREATE TABLE withheld_numbers (source TEXT, id TEXT, number TEXT, PRIMARY KEY (source, id, number)) WITHOUT ROWID;
  CREATE INDEX withheld_by_number ON withheld_numbers (source, number);

  CREATE TABLE receipts (
    id TEXT NOT NULL, destination TEXT NOT NULL, earlier INTEGER NOT NULL, job TEXT NOT NULL, status TEXT NOT NULL,
    held INTEGER NOT NULL, json TEXT NOT NULL, UNIQUE (id, destination, earlier)
  );
  CREATE INDEX receipts_by_job ON receipts (job, destination, status);
  CREATE INDEX latest_receipts ON receipts (destination, status, held) WHERE earlier = 0;
  CREATE TABLE destination_notes (destination TEXT NOT NULL, name TEXT NOT NULL, json TEXT NOT NULL, UNIQUE (destination, name));

  CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  INSERT INTO facts VALUES ('identity', json_quote(lower(hex(randomblob(16)))))`;

export const FORMAT: StoreFormat = {
  name: 'the jobs and the ledger',
  version: 2,
  // A chunk's outcomes and texts are in `chunk_rows`, since SQLite writes a whole row again for any change to it.
  // Only a committed chunk has `first`, `last` and `statuses`.
  // A chunk's `position` is that of its last change in the feed. One that changed nothing has none.
  schema: `
    CREATE TABLE jobs (
      number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, key TEXT, finished INTEGER NOT NULL, json TEXT NOT NULL
    );
    CREATE INDEX jobs_by_key ON jobs (key);
    CREATE INDEX unfinished_jobs ON jobs (number) WHERE NOT finished;

    CREATE TABLE chunks (
      number INTEGER PRIMARY KEY, job INTEGER NOT NULL, part TEXT NOT NULL, chunk INTEGER NOT NULL, committed TEXT,
      progress TEXT, source TEXT, step INTEGER, position INTEGER, first INTEGER, last INTEGER, statuses TEXT,
      UNIQUE (job, part, chunk)
    );
    ${SINCE_FORMAT_2}`,
  migrations: [fromFormat1],
};

// Renaming `job` also stops a process of the earlier release that still has the store open: it can no longer read a job.
function fromFormat1(database: Database): void {
  database.exec(`
    ALTER TABLE jobs RENAME COLUMN job TO json;
    ALTER TABLE chunks RENAME COLUMN process TO progress;
    ALTER TABLE chunks ADD COLUMN source TEXT;
    ALTER TABLE chunks ADD COLUMN step INTEGER;
    ALTER TABLE chunks ADD COLUMN position INTEGER;
    ALTER TABLE chunks ADD COLUMN first INTEGER;
    ALTER TABLE chunks ADD COLUMN last INTEGER;
    ALTER TABLE chunks ADD COLUMN statuses TEXT;
    DROP INDEX chunks_by_commit;
    DROP TABLE leases;
    ${SINCE_FORMAT_2}`);
  for (const [number, json] of database.all<[number, string]>('SELECT number, json FROM jobs')) {
    database.run('UPDATE jobs SET json = ? WHERE number = ?', JSON.stringify(jobFromFormat1(JSON.parse(json))), number);
  }
  // A source's chunks were planned in the order in which they were committed, so their numbers say more than their times.
  database.exec(`
    UPDATE chunks SET source = (SELECT json ->> 'source' FROM jobs WHERE jobs.number = chunks.job);
    WITH changing AS (
      SELECT chunks.number, source, committed, json ->> 'target' = '${CATALOGUE}' AS in_catalogue, count(*) AS changes
      FROM chunks JOIN jobs ON jobs.number = chunks.job JOIN outcomes ON outcomes.chunk = chunks.number
      WHERE NOT json ->> 'dryRun' AND status IN ('${CHANGES.join("', '")}') GROUP BY chunks.number
    ), numbered AS (
      SELECT number,
        iif(in_catalogue, row_number() OVER (PARTITION BY source, in_catalogue ORDER BY committed IS NULL, number)) AS step,
        iif(committed IS NOT NULL, sum(changes) OVER (PARTITION BY committed IS NULL ORDER BY number)) AS position
      FROM changing
    )
    UPDATE chunks SET step = numbered.step, position = numbered.position FROM numbered WHERE numbered.number = chunks.number`);
  packRowsOfFormat1(database);
}

function packRowsOfFormat1(database: Database): void {
  type Row = [
    outcome: string,
    before: Buffer | null,
    after: Buffer | null,
    syntax: Syntax | null,
    bytes: Buffer | null,
  ];
  const select = `SELECT outcomes.outcome, before, after, syntax, original
    FROM outcomes LEFT JOIN texts ON texts.outcome = outcomes.number WHERE chunk = ? ORDER BY number`;
  const table = new RowTable(database);
  for (const [chunk, committed] of database.all<[number, string | null]>('SELECT number, committed FROM chunks')) {
    const rows: LedgerRow[] = database.all<Row>(select, chunk).map(([outcome, before, after, syntax, bytes]) => ({
      ...JSON.parse(outcome),
      before: before?.toString(),
      after: after?.toString(),
      original: syntax && bytes ? { syntax, bytes } : undefined,
    }));
    table.write(chunk, rows);
    if (committed !== null) table.index(chunk, rows);
  }
  database.exec('DROP TABLE outcomes; DROP TABLE texts');
}

function jobFromFormat1(old: Job & Format1Origin & { readonly producer: null }): Job {
  const { delivery, undoes, replace, complete, force, entries, splitterReport, producer, ...job } = old;
  const parts = Object.entries(job.parts).map(([name, part]) => [name, { ...part, breaks: 0 }]);
  return { ...job, origin: originFromFormat1(old), skippedBecause: {}, parts: Object.fromEntries(parts) };
}
