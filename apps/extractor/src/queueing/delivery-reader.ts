import type { Entry } from '@accession/archives';
import { type Contents, MOST_NAMED } from '@accession/jobs';
import { marcId, pack, type ReadOptions, readEntry } from '@accession/records';
import { EntryBytes } from './entry-bytes.ts';
import { ITEM_SCHEMA, ItemList } from './item-list.ts';
import { RDF_SCHEMA, RdfGrouping } from './rdf-grouping.ts';
import type { Scratch } from './scratch.ts';
import type { QueueingSettings } from './settings.ts';

export const SCRATCH_SCHEMA = `${ITEM_SCHEMA}; ${RDF_SCHEMA}`;

/** Reads a delivery's entries into items, and counts them. */
export class DeliveryReader {
  readonly items: ItemList;
  readonly #rdf: RdfGrouping;
  readonly #delivery: string;
  readonly #options: Omit<ReadOptions, 'baseIri'>;
  readonly #entries = { read: 0, ignored: 0, ignoredNames: [] as string[] };

  constructor(delivery: string, scratch: Scratch, settings: QueueingSettings) {
    this.items = new ItemList(scratch);
    this.#rdf = new RdfGrouping(scratch, settings.MAX_RECORD_BYTES);
    this.#delivery = delivery;
    this.#options = {
      maxRecordBytes: settings.MAX_RECORD_BYTES,
      contexts: { files: settings.JSONLD_CONTEXT_FILES ?? {}, hosts: settings.JSONLD_CONTEXT_HOSTS ?? [] },
    };
  }

  get contents(): Contents {
    return { entries: this.#entries, unreadable: this.items.unreadable };
  }

  async read(entries: AsyncIterable<Entry>): Promise<void> {
    for await (const entry of entries) {
      const name = entry.path.length === 0 ? null : entry.path.join(' › ');
      if (mayHoldRecords(entry) && (await this.#readEntry(entry, name))) this.#entries.read += 1;
      else if (++this.#entries.ignored <= MOST_NAMED) this.#entries.ignoredNames.push(name ?? this.#delivery);
    }
    for await (const item of this.#rdf.items()) this.items.add(item);
  }

  /** Tells whether the entry held anything. */
  async #readEntry({ path, content }: Entry, entry: string | null): Promise<boolean> {
    const bytes = new EntryBytes(content, this.#options.maxRecordBytes);
    const baseIri = baseIriOf(path.length === 0 ? [this.#delivery] : path);
    const start = this.items.mark;
    let hasTriples = false;
    for await (const parsed of readEntry(bytes, { ...this.#options, baseIri })) {
      if (parsed.kind === 'marc') {
        bytes.stopHashing();
        const { id, notes } = marcId(parsed.record);
        const record = pack({ format: 'marc', id, data: parsed.record });
        this.items.add({
          kind: 'record',
          position: { entry, ...parsed.place },
          record,
          notes: [...parsed.notes, ...notes],
        });
      } else if (parsed.kind === 'triples') {
        hasTriples = true;
        this.#rdf.add(parsed.triples);
      } else if (parsed.kind === 'unreadable') {
        const { reason, place, id, original } = parsed;
        const key = id === undefined ? undefined : ({ format: 'marc', id } as const);
        this.items.add({ kind: 'rejected', position: { entry, ...place }, reason, key, original });
      } else {
        this.items.takeBackTo(start);
        this.#rdf.takeBackEntry();
        const whole = await bytes.whole();
        const original = whole && { syntax: parsed.syntax, bytes: whole };
        this.items.add({
          kind: 'rejected',
          position: { entry, number: 1, wholeEntry: true },
          reason: parsed.reason,
          original,
        });
        return true;
      }
    }
    if (hasTriples) this.#rdf.keepEntry(entry, bytes.digest() ?? '');
    return hasTriples || this.items.total > start.total;
  }
}

/** macOS puts a file of attributes beside each real one, and those can quote anything. */
function mayHoldRecords({ kind, path }: Entry): boolean {
  return kind === 'file' && !path.some((name) => /(^|\/)__MACOSX\//.test(name));
}

/** It does not depend on where the delivery lies, nor on what its archive is called. */
function baseIriOf(path: readonly string[]): string {
  return new URL(`file:///${path.join('/').replace(/[%#?\\^|[\]]/g, encodeURIComponent)}`).href;
}
