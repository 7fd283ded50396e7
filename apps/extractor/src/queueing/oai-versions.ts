/*
 * A record that changes during a harvest comes twice. Grouping by subject would join the two versions, so the runs that
 * stood in the earlier OAI-PMH record are dropped first.
 */
import type { Triple } from '@accession/records';
import type { Scratch } from './scratch.ts';

/** A row for each run that stood in an OAI-PMH record. One of a record's runs has its `name`. */
export const OAI_RUN_SCHEMA = `
  CREATE TABLE oai_run (offset INTEGER PRIMARY KEY, entry INTEGER, number INTEGER, name TEXT);
  CREATE INDEX oai_run_by_place ON oai_run (entry, number);
  CREATE INDEX oai_run_by_name ON oai_run (name) WHERE name IS NOT NULL`;

const INSERT = 'INSERT INTO oai_run SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)';

const EARLIER_VERSIONS = `
  SELECT offset, entry, number FROM oai_run AS earlier
  WHERE offset > ? AND name IS NOT NULL
    AND EXISTS (SELECT 1 FROM oai_run AS later WHERE later.name = earlier.name AND later.offset > earlier.offset)
  ORDER BY offset`;

const DROP = 'DELETE FROM run WHERE offset IN (SELECT offset FROM oai_run WHERE entry = ? AND number = ?)';

/** Triples with the same key may be one run. */
export function runKeyOf({ subject, oaiNumber }: Triple): string {
  return oaiNumber === undefined ? subject : `${oaiNumber} ${subject}`;
}

export function noteOaiRun(scratch: Scratch, offset: number, entry: number, run: readonly Triple[]): void {
  const number = run[0]?.oaiNumber;
  if (number === undefined) return;
  const main = run.find(({ oaiId }) => oaiId);
  // With the subject, since a careless provider may give two records one identifier.
  scratch.insert(INSERT, [offset, entry, number, main ? `${main.subject} ${main.oaiId}` : null]);
}

export async function dropEarlierVersions(scratch: Scratch): Promise<void> {
  // Those of an entry that was taken back replace nothing.
  scratch.database.run('DELETE FROM oai_run WHERE NOT EXISTS (SELECT 1 FROM run WHERE run.offset = oai_run.offset)');
  for await (const page of scratch.pages<[number, number, number]>(EARLIER_VERSIONS, -1)) {
    for (const [, entry, number] of page) scratch.database.run(DROP, entry, number);
  }
}
