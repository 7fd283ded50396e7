import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '@accession/disk';

const SCHEMA = `
  PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS records (source TEXT, id TEXT, text TEXT, UNIQUE (source, id));
  CREATE TABLE IF NOT EXISTS starts (position INTEGER);
  CREATE TABLE IF NOT EXISTS changes (position INTEGER, change TEXT)`;

export const FOLLOWER = 'follower';

/** What the follower keeps: its records, each position that it started from, and each change as often as it came. */
export function openCopy(roundFolder: string): Database {
  mkdirSync(join(roundFolder, FOLLOWER), { recursive: true });
  const copy = new Database(join(roundFolder, FOLLOWER, 'copy.sqlite'));
  copy.exec(SCHEMA);
  return copy;
}
