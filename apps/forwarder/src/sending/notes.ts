import { openScratchDatabase } from '@accession/disk';
import type { Lease, Receipts } from '@accession/jobs';
import type { Notes } from '../kind.ts';

export function storedNotes(receipts: Receipts, key: string, lease: Lease): Notes {
  return {
    get: (name) => receipts.note(key, wellFormed(name)),
    async set(notes): Promise<void> {
      await lease.keepFresh();
      const named = Object.entries(notes).map(([name, value]) => [wellFormed(name), value]);
      await receipts.setNotes(key, Object.fromEntries(named));
    },
  };
}

/** For a dry run: it reads the stored notes, and keeps its own in a scratch file. */
export async function openDraftNotes(
  receipts: Receipts,
  key: string,
  scratch: string,
): Promise<Notes & { close(): Promise<void> }> {
  const database = await openScratchDatabase(scratch, 'CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT); BEGIN');
  return {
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

/** A name may hold what a destination has said. */
function wellFormed(name: string): string {
  return name.replaceAll('\0', '').toWellFormed();
}
