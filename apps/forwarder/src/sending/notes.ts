import { openScratchDatabase } from '@accession/disk';
import type { Lease, Receipts } from '@accession/jobs';
import type { Notes } from '../kind.ts';

export interface BulkNotes extends Notes {
  /** The notes with these names, as far as they exist. */
  getAll<Value>(names: readonly string[]): Promise<Map<string, Value>>;
}

/** Without a lease they can only be read. */
export function storedNotes(receipts: Receipts, key: string, lease: Lease | undefined): BulkNotes {
  return {
    getAll: (names) => storedAmong(receipts, key, names),
    get: (name) => receipts.note(key, wellFormed(name)),
    async set(notes): Promise<void> {
      if (!lease) throw new TypeError('notes are written only under a lease');
      await lease.keepFresh();
      const named = Object.entries(notes).map(([name, value]) => [wellFormed(name), value]);
      await receipts.setNotes(key, Object.fromEntries(named));
    },
  };
}

/** For a dry run: it reads the stored notes, and keeps its own in a scratch file. */
export async function openDryRunNotes(
  receipts: Receipts,
  key: string,
  scratch: string,
): Promise<BulkNotes & { close(): Promise<void> }> {
  const database = await openScratchDatabase(scratch, 'CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT); BEGIN');
  return {
    async getAll<Value>(names: readonly string[]): Promise<Map<string, Value>> {
      const found = await storedAmong<Value>(receipts, key, names);
      for (const name of names) {
        const [json] = database.get<[string]>('SELECT json FROM notes WHERE name = ?', wellFormed(name)) ?? [];
        if (json === 'null') found.delete(name);
        else if (json) found.set(name, JSON.parse(json));
      }
      return found;
    },
    async get<Value>(name: string): Promise<Value | undefined> {
      const row = database.get<[string]>('SELECT json FROM notes WHERE name = ?', wellFormed(name));
      return row ? (JSON.parse(row[0]) ?? undefined) : receipts.note(key, wellFormed(name));
    },
    async set(notes): Promise<void> {
      const rows = Object.entries(notes).map(([name, value]) => [wellFormed(name), JSON.stringify(value ?? null)]);
      database.insertAll('INSERT OR REPLACE INTO notes', rows);
    },
    close: async () => database.close(),
  };
}

async function storedAmong<Value>(
  receipts: Receipts,
  key: string,
  names: readonly string[],
): Promise<Map<string, Value>> {
  const stored = await receipts.notes<Value>(key, [...new Set(names.map(wellFormed))]);
  const found = new Map<string, Value>();
  for (const name of names) {
    const value = stored.get(wellFormed(name));
    if (value !== undefined) found.set(name, value);
  }
  return found;
}

/** A name may hold text from a destination, with characters that the job store cannot keep. */
function wellFormed(name: string): string {
  return name.replaceAll('\0', '').toWellFormed();
}
