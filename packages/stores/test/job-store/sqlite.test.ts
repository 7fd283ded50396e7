import { join } from 'node:path';
import { Database } from '@accession/disk';
import { temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { jobStoreContract } from './contract.ts';
import { open } from './fixtures.ts';

jobStoreContract(() => ({ ACCESSION_DATA: temporaryFolder() }));

test('a store of a newer format is refused by name', async () => {
  const ACCESSION_DATA = temporaryFolder();
  await open({ ACCESSION_DATA });
  new Database(join(ACCESSION_DATA, 'state', 'jobs.sqlite')).exec('PRAGMA user_version = 99');
  await expect(open({ ACCESSION_DATA })).rejects.toThrow(/jobs\.sqlite has format version 99/);
});
