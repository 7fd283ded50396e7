import { readSettings } from '@accession/config';
import { silentLogger } from '@accession/logger';
import { onTestFinished } from 'vitest';
import { openStorage, s3Settings } from '../src/index.ts';

export async function open(place, layer = {}, patienceMs = 30_000) {
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs };
  const storage = await openStorage(place, readSettings(s3Settings, [layer]), opening);
  onTestFinished(() => storage.close());
  return storage;
}
