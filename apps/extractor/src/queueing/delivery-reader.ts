import { basename } from 'node:path';
import { type Entry, entriesOf } from '@accession/archives';
import { dataFolder } from '@accession/disk';
import { type Contents, type JobRequest, MOST_NAMED } from '@accession/jobs';
import { NAME_OF_RECORDS, type Parsed, type ReadOptions, readEntry } from '@accession/records';
import { EntryBytes } from './entry-bytes.ts';
import type { FolderRecords } from './folder-records.ts';
import { ITEM_SCHEMA, ItemList } from './item-list.ts';
import { recordItem, rejectedItem } from './marc-items.ts';
import { DELETION_SCHEMA, OaiDeletions } from './oai-deletions.ts';
import { RDF_SCHEMA, RdfGrouping } from './rdf-grouping.ts';
import { settleRepeatedIds } from './repeated-ids.ts';
import { Scratch } from './scratch.ts';
import type { QueueingSettings } from './settings.ts';

export interface Reading {
  /** More than one where files are taken together. */
  readonly paths: readonly string[];
  readonly request: JobRequest;
  readonly settings: QueueingSettings;
  readonly signal: AbortSignal;
  readonly folder?: FolderRecords | undefined;
}

/** How a page of an OAI-PMH harvest ends where another follows. */
const RESUMPTION_TOKEN = /<(?:[\w.-]+:)?resumptionToken[^<>]*(?<!\/)>\s*[^<\s]/;

/** Reads a delivery's entries into items, and counts them. */
export class DeliveryReader {
  readonly items: ItemList;
  /** How many entries look like data and were not read, and why the first was not. */
  readonly unread = { count: 0, reason: '' };
  /** An entry says itself that there are no records. */
  saysNothing = false;
  readonly #reading: Reading;
  readonly #scratch: Scratch;
  readonly #rdf: RdfGrouping;
  readonly #deletions: OaiDeletions;
  readonly #options: Omit<ReadOptions, 'baseIri'>;
  readonly #entries = { read: 0, ignored: 0, ignoredNames: [] as string[] };
  readonly #pages = { withMore: 0, last: 0 };
  #hasClashed = false;

  static async open(reading: Reading): Promise<DeliveryReader> {
    const schema = [ITEM_SCHEMA, RDF_SCHEMA, DELETION_SCHEMA].join(';');
    const { scratch } = dataFolder(reading.settings.ACCESSION_DATA);
    return new DeliveryReader(reading, await Scratch.open(scratch, schema, reading.signal));
  }

  private constructor(reading: Reading, scratch: Scratch) {
    const { settings, request } = reading;
    this.items = new ItemList(scratch);
    this.#reading = reading;
    this.#scratch = scratch;
    this.#rdf = new RdfGrouping(scratch, settings.MAX_RECORD_BYTES);
    this.#deletions = new OaiDeletions(scratch);
    this.#options = {
      encoding: request.encoding,
      maxRecordBytes: settings.MAX_RECORD_BYTES,
      contexts: { files: settings.JSONLD_CONTEXT_FILES ?? {}, hosts: settings.JSONLD_CONTEXT_HOSTS ?? [] },
    };
  }

  get contents(): Contents {
    const clashed = this.#hasClashed && { clashedInFolder: true as const };
    const unfinished = this.#pages.withMore > 0 && this.#pages.last === 0 && { lacksLastPage: true as const };
    return { entries: this.#entries, unreadable: this.items.unreadable, ...clashed, ...unfinished };
  }

  /** `onProgress` is told how many of the files' bytes have been read. */
  async read(onProgress?: (bytes: number) => void): Promise<void> {
    const { paths, request, settings, signal, folder } = this.#reading;
    let done = 0;
    for (const path of paths) {
      const before = done;
      const onBytes = (bytes: number): void => {
        done = before + bytes;
        onProgress?.(done);
      };
      for await (const entry of entriesOf(path, { settings, openNested: true, signal, onProgress: onBytes })) {
        const names = paths.length > 1 ? [basename(path), ...entry.path] : entry.path;
        const name = names.length === 0 ? null : names.join(' › ');
        if (mayHoldRecords(entry) && (await this.#readEntry(entry, name, basename(path)))) this.#entries.read += 1;
        else if (++this.#entries.ignored <= MOST_NAMED) this.#entries.ignoredNames.push(name ?? basename(path));
      }
    }
    for await (const item of this.#rdf.items()) {
      const clash = item.kind === 'record' ? await folder?.rejectionOf(item, this.#reading) : undefined;
      if (clash) this.#hasClashed = true;
      this.items.add(clash ?? item);
    }
    await settleRepeatedIds(this.items, { ...request, now: new Date() });
    await this.#deletions.addTo(this.items);
  }

  close(): Promise<void> {
    return this.#scratch.close();
  }

  #rejectUnread(entry: string | null, reason: string): void {
    this.unread.count += 1;
    this.unread.reason ||= entry === null ? reason : `${entry}: ${reason}`;
    this.items.add({ kind: 'rejected', position: { entry, number: 1, wholeEntry: true }, reason });
  }

  /** Tells whether the entry held anything, or was meant to. */
  async #readEntry({ kind, path, content }: Entry, entry: string | null, file: string): Promise<boolean> {
    if (kind !== 'file') {
      // It may lead out of the delivery, to records that would then be taken for absent.
      const isForRecords = this.#reading.request.complete && NAME_OF_RECORDS.test(path.at(-1) ?? '');
      if (isForRecords) this.#rejectUnread(entry, 'it is a link or a device: pack the file itself');
      return isForRecords;
    }
    const bytes = new EntryBytes(content, this.#options.maxRecordBytes);
    const { profile } = this.#reading.request;
    const names = path.length === 0 ? [file] : path;
    const start = { items: this.items.mark, deletions: this.#deletions.count };
    const wholeEntry = { entry, number: 1, wholeEntry: true } as const;
    let [hasAny, hasTriples, isPage] = [false, false, false];
    for await (const parsed of readEntry(bytes, { ...this.#options, name: names.at(-1), baseIri: baseIriOf(names) })) {
      hasAny = true;
      isPage ||= hasOaiId(parsed);
      if (isPage) this.#deletions.noteEntry(entry);
      switch (parsed.kind) {
        case 'marc':
          bytes.stopHashing();
          this.items.add(recordItem(parsed, { entry, ...parsed.place }, profile));
          break;
        case 'unreadable':
          this.items.add(rejectedItem(parsed, { entry, ...parsed.place }, profile));
          break;
        case 'triples':
          hasTriples = true;
          this.#rdf.add(parsed.triples);
          this.#deletions.noteHeadersOf(parsed.triples, entry);
          break;
        case 'deletion':
          this.#deletions.add(parsed.oaiId, { entry, ...parsed.place });
          break;
        case 'nothing':
          this.saysNothing = true;
          break;
        case 'unread':
          this.#rejectUnread(entry, parsed.reason);
          break;
        case 'broken': {
          this.items.takeBackTo(start.items);
          this.#deletions.takeBackTo(start.deletions, entry);
          this.#rdf.takeBackEntry();
          const whole = await bytes.whole();
          const original = whole && { syntax: parsed.syntax, bytes: whole };
          this.items.add({ kind: 'rejected', position: wholeEntry, reason: parsed.reason, original });
          return true;
        }
      }
    }
    if (isPage) this.#pages[RESUMPTION_TOKEN.test(bytes.tail()) ? 'withMore' : 'last'] += 1;
    if (hasTriples) this.#rdf.keepEntry(entry, bytes.digest() ?? '');
    return hasAny;
  }
}

function hasOaiId(parsed: Parsed): boolean {
  return parsed.kind === 'triples' ? parsed.triples.some(({ oaiId }) => oaiId) : 'oaiId' in parsed && !!parsed.oaiId;
}

/** macOS puts a file of attributes beside each real one, and those can quote anything. */
export function mayHoldRecords({ path }: Entry): boolean {
  return !path.some((name) => /(^|\/)__MACOSX\//.test(name));
}

/** It does not depend on where the delivery lies, nor on what its archive is called. */
export function baseIriOf(path: readonly string[]): string {
  return new URL(`file:///${path.join('/').replace(/[%#?\\^|[\]]/g, encodeURIComponent)}`).href;
}
