import { type RecordItem, resolveOaiDeletion } from '@accession/decisions';
import type { Position } from '@accession/jobs';
import type { Triple } from '@accession/records';
import type { ItemList } from './item-list.ts';
import type { Scratch } from './scratch.ts';

export const DELETION_SCHEMA = `
  CREATE TABLE deletion (number INTEGER PRIMARY KEY, json TEXT);
  CREATE TABLE rdf_header (oai TEXT, entry INTEGER, number INTEGER);
  CREATE INDEX rdf_header_by_oai ON rdf_header (oai)`;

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

  /** An RDF record is gathered from anywhere in the delivery, so its position does not say where its headers stood. */
  noteHeadersOf(triples: readonly Triple[], entry: string | null): void {
    for (const { oaiId, oaiNumber = 0 } of triples) {
      if (oaiId)
        this.#scratch.database.run('INSERT INTO rdf_header VALUES (?, ?, ?)', oaiId, this.#numberOf(entry), oaiNumber);
    }
  }

  add(name: string, position: Position): void {
    this.#scratch.database.run('INSERT INTO deletion VALUES (?, ?)', ++this.count, JSON.stringify({ name, position }));
  }

  takeBackTo(count: number, entry: string | null): void {
    this.#scratch.database.run('DELETE FROM rdf_header WHERE entry = ?', this.#numberOf(entry));
    this.#scratch.database.run('DELETE FROM deletion WHERE number > ?', count);
    this.count = count;
  }

  async addTo(items: ItemList): Promise<void> {
    const select = 'SELECT number, json FROM deletion WHERE number > ? ORDER BY number';
    for await (const page of this.#scratch.pages<[number, string]>(select, 0)) {
      for (const [, json] of page) {
        const header = { kind: 'deletion', ...(JSON.parse(json) as { name: string; position: Position }) } as const;
        const record = items.lastWithOaiId(header.name);
        const deletion = { ...header, sequence: items.add(header) };
        if (!record) continue;
        for (const item of resolveOaiDeletion(deletion, this.#isAfter(header.position, record), record))
          items.replace(item);
      }
    }
  }

  #isAfter(deletion: Position, { position, record }: RecordItem): boolean {
    const last = 'SELECT entry, number FROM rdf_header WHERE oai = ? ORDER BY rowid DESC LIMIT 1';
    const header =
      record.format === 'rdf' ? this.#scratch.database.get<[number, number]>(last, record.oaiId ?? '') : undefined;
    const [entry, number] = header ?? [this.#numberOf(position.entry), position.number];
    return (this.#numberOf(deletion.entry) - entry || deletion.number - number) > 0;
  }

  #numberOf(entry: string | null): number {
    return this.#entries.get(entry) ?? -1;
  }
}
