import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { Database } from '@accession/disk';
import { silentLogger } from '@accession/logger';
import { temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { catalogueSettings, openCatalogue } from '../src/index.ts';
import { catalogueContract } from './contract.ts';

async function open(folder: string, settings = {}) {
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 0 };
  const given = readSettings(catalogueSettings, [{ ACCESSION_DATA: folder, ...settings }]);
  const catalogue = await openCatalogue(given, opening);
  onTestFinished(() => catalogue.close());
  return catalogue;
}

catalogueContract(async () => {
  const folder = temporaryFolder();
  return () => open(folder);
});

test('a catalogue in a newer format is refused by name', async () => {
  const folder = temporaryFolder();
  await open(folder);
  const database = new Database(join(folder, 'state', 'catalogue.sqlite'));
  database.exec('PRAGMA user_version = 99');
  database.close();
  await expect(open(folder)).rejects.toThrow(/the catalogue in .* has format version 99/);
});
