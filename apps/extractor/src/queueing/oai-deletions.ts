import { type RecordItem, settleOaiDeletion } from '@accession/decisions';
import type { Position } from '@accession/jobs';
import type { ItemList } from './item-list.ts';
import type { Scratch } from './scratch.ts';

export const DELETION_SCHEMA = 'CREATE TABLE deletion (number INTEGER PRIMARY KEY, json TEXT)';

/**
 * A delivery's OAI-PMH headers that say "deleted". They go after its records, so that a record which has come under a
 * new identifier is not deleted under its old one.
 */
export class OaiDeletions {
  count = 0;
  readonly #scratch: Scratch;
  /** The entries that have OAI identifiers, numbered as they came. */
  readonly #entries = new Map<string | null, number>();

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  noteEntry(entry: string | null): void {
    if (!this.#entries.has(entry)) this.#entries.set(entry, this.#entries.size);
  }

  add(oaiId: string, position: Position): void {
    this.#scratch.database.run('INSERT INTO deletion VALUES (?, ?)', ++this.count, JSON.stringify({ oaiId, position }));
  }

  takeBackTo(count: number): void {
    this.#scratch.database.run('DELETE FROM deletion WHERE number > ?', count);
    this.count = count;
  }

  async addTo(items: ItemList): Promise<void> {
    const select = 'SELECT number, json FROM deletion WHERE number > ? ORDER BY number';
    for await (const page of this.#scratch.pages<[number, string]>(select, 0)) {
      for (const [, json] of page) {
        const header = { kind: 'deletion', ...(JSON.parse(json) as { oaiId: string; position: Position }) } as const;
        const record = items.lastWithOaiId(header.oaiId);
        const deletion = { ...header, sequence: items.add(header) };
        if (!record) continue;
        for (const item of settleOaiDeletion(deletion, this.#isAfter(header.position, record), record))
          items.replace(item);
      }
    }
  }

  // RDF records are not numbered by their headers, so within one entry their deletion counts as the later.
  #isAfter(deletion: Position, { position, record }: RecordItem): boolean {
    if (deletion.entry === position.entry) return record.format === 'rdf' || deletion.number > position.number;
    return (this.#entries.get(deletion.entry) ?? 0) > (this.#entries.get(position.entry) ?? 0);
  }
}
