import { basename } from 'node:path';
import { type Entry, entriesOf } from '@accession/archives';
import { dataFolder } from '@accession/disk';
import { type Contents, isForCatalogue, type JobRequest, MOST_NAMED, type Position } from '@accession/jobs';
import { NAME_OF_RECORDS, type Parsed, type Place, type ReadOptions, readEntry } from '@accession/records';
import { type FileMeaning, type FileRule, meaningOf, profileFrom, readDeletions } from '@accession/sources';
import { EntryBytes } from './entry-bytes.ts';
import type { FolderRecords } from './folder-records.ts';
import { ITEM_SCHEMA, ItemList, type UnnumberedItem } from './item-list.ts';
import { KBART_SCHEMA, KbartTitles } from './kbart-titles.ts';
import { LISTED_SCHEMA, ListedDeletions } from './listed-deletions.ts';
import { recordItem, rejectedItem } from './marc-items.ts';
import { DELETION_SCHEMA, OaiDeletions } from './oai-deletions.ts';
import { RDF_SCHEMA, RdfGrouping } from './rdf-grouping.ts';
import { resolveRepeatedIds } from './repeated-ids.ts';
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
  /** The triples of files of deletions, which must not join those of other files. */
  #rdfToDelete: { readonly scratch: Scratch; readonly grouping: RdfGrouping } | undefined;
  readonly #deletions: OaiDeletions;
  readonly #listed: ListedDeletions;
  readonly #titles: KbartTitles;
  readonly #options: Omit<ReadOptions, 'baseIri'>;
  readonly #entries = { read: 0, ignored: 0, ignoredNames: [] as string[] };
  readonly #pages = { withMore: 0, last: 0 };
  readonly #meanings = { usual: 0, deletes: 0, ignore: 0 };
  #listedIds = 0;
  #hasClashed = false;

  static async open(reading: Reading): Promise<DeliveryReader> {
    const schema = [ITEM_SCHEMA, RDF_SCHEMA, DELETION_SCHEMA, LISTED_SCHEMA, KBART_SCHEMA].join(';');
    return new DeliveryReader(reading, await openScratch(reading, schema));
  }

  private constructor(reading: Reading, scratch: Scratch) {
    const { settings, request } = reading;
    this.items = new ItemList(scratch);
    this.#reading = reading;
    this.#scratch = scratch;
    this.#rdf = new RdfGrouping(scratch, settings.MAX_RECORD_BYTES);
    this.#deletions = new OaiDeletions(scratch);
    this.#listed = new ListedDeletions(scratch, this.items, request.profile?.id);
    this.#titles = new KbartTitles(scratch, this.items, request.profile);
    this.#options = {
      encoding: request.encoding,
      maxRecordBytes: settings.MAX_RECORD_BYTES,
      contexts: { files: settings.JSONLD_CONTEXT_FILES ?? {}, hosts: settings.JSONLD_CONTEXT_HOSTS ?? [] },
    };
  }

  /** A delivery that holds only deletions or ignored files is never complete, whatever was asked for. */
  get contents(): Contents & { readonly complete?: false } {
    const clashed = this.#hasClashed && { clashedInFolder: true as const };
    const unfinished = this.#pages.withMore > 0 && this.#pages.last === 0 && { lacksLastPage: true as const };
    const { usual, deletes, ignore } = this.#meanings;
    return {
      entries: this.#entries,
      unreadable: this.items.unreadable,
      ...clashed,
      ...unfinished,
      ...(this.#listedIds > 0 && { listedIds: this.#listedIds }),
      ...(usual === 0 && deletes + ignore > 0 && { complete: false }),
      ...(usual + deletes === 0 && ignore > 0 && { isIgnored: true }),
    };
  }

  /** `onProgress` is told how many of the files' bytes have been read. */
  async read(onProgress?: (bytes: number) => void): Promise<void> {
    const { paths, request, settings, signal, folder } = this.#reading;
    const files = request.profile ? (await profileFrom(request.profile)).files : [];
    let done = 0;
    for (const path of paths) {
      // It is not even opened: a spreadsheet is an archive too, and may be encrypted.
      if (meaningOf(files, [basename(path)]).ignore) {
        this.#meanings.ignore += 1;
        this.#ignore(basename(path));
        continue;
      }
      const before = done;
      const onBytes = (bytes: number): void => {
        done = before + bytes;
        onProgress?.(done);
      };
      const staysClosed = (names: readonly string[]): boolean => !!meaningOf(files, [basename(path), ...names]).ignore;
      const options = { settings, openNested: true, staysClosed, signal, onProgress: onBytes };
      for await (const entry of entriesOf(path, options)) {
        const names = paths.length > 1 ? [basename(path), ...entry.path] : entry.path;
        const name = names.length === 0 ? null : names.join(' › ');
        if (await this.#readAsMeant(entry, name, basename(path), files)) this.#entries.read += 1;
        else this.#ignore(name ?? basename(path));
      }
    }
    for await (const item of this.#rdf.items()) {
      const clash = item.kind === 'record' ? await folder?.rejectionOf(item, this.#reading) : undefined;
      if (clash) this.#hasClashed = true;
      this.items.add(clash ?? item);
    }
    for await (const item of this.#rdfToDelete?.grouping.items() ?? []) this.items.add(toDelete(item));
    await this.#titles.gather();
    await resolveRepeatedIds(this.items, { ...request, now: new Date() });
    this.#listedIds = await this.#listed.resolve();
    await this.#deletions.addTo(this.items);
  }

  async close(): Promise<void> {
    await Promise.all([this.#scratch.close(), this.#rdfToDelete?.scratch.close()]);
  }

  #ignore(name: string): void {
    if (++this.#entries.ignored <= MOST_NAMED) this.#entries.ignoredNames.push(name);
  }

  /** Tells whether the entry counts as read. */
  async #readAsMeant(entry: Entry, name: string | null, file: string, files: readonly FileRule[]): Promise<boolean> {
    if (!mayHoldRecords(entry)) return false;
    const { request } = this.#reading;
    const meaning = meaningOf(files, [file, ...entry.path]);
    if (meaning.ignore) {
      this.#meanings.ignore += 1;
      return false;
    }
    const isRefused = meaning.deletes && !isForCatalogue(request);
    if (isRefused) this.#rejectUnread(name, `it is a file of deletions, and ${request.target} cannot delete records`);
    else if (!(await this.#readEntry(entry, name, file, meaning))) return false;
    this.#meanings[meaning.deletes ? 'deletes' : 'usual'] += 1;
    return true;
  }

  async #groupingToDelete(): Promise<RdfGrouping> {
    if (!this.#rdfToDelete) {
      const scratch = await openScratch(this.#reading, RDF_SCHEMA);
      this.#rdfToDelete = { scratch, grouping: new RdfGrouping(scratch, this.#options.maxRecordBytes) };
    }
    return this.#rdfToDelete.grouping;
  }

  #rejectUnread(entry: string | null, reason: string): void {
    this.unread.count += 1;
    this.unread.reason ||= entry === null ? reason : `${entry}: ${reason}`;
    this.items.add({ kind: 'rejected', position: { entry, number: 1, wholeEntry: true }, reason });
  }

  /** Tells whether the entry held anything, or was meant to. */
  async #readEntry(
    { kind, path, content }: Entry,
    entry: string | null,
    file: string,
    { deletes }: FileMeaning,
  ): Promise<boolean> {
    if (kind !== 'file') {
      // It may lead out of the delivery, to records that would then be taken for absent.
      const isForRecords = this.#reading.request.complete && NAME_OF_RECORDS.test(path.at(-1) ?? '');
      if (isForRecords) this.#rejectUnread(entry, 'it is a link or a device: pack the file itself');
      return isForRecords;
    }
    const bytes = new EntryBytes(content, this.#options.maxRecordBytes);
    const { profile } = this.#reading.request;
    const names = path.length === 0 ? [file] : path;
    const start = { items: this.items.checkpoint, deletions: this.#deletions.count };
    const at = (place: Place): Position => ({ entry, ...place, ...(deletes && { toDelete: true }) });
    const options = { ...this.#options, name: names.at(-1), baseIri: baseIriOf(names) };
    let [hasAny, isPage] = [false, false];
    let rdf: RdfGrouping | undefined;
    for await (const parsed of deletes ? readDeletions(bytes, deletes, options) : readEntry(bytes, options)) {
      hasAny = true;
      isPage ||= hasOaiId(parsed);
      if (isPage) this.#deletions.noteEntry(entry);
      switch (parsed.kind) {
        case 'marc':
          bytes.stopHashing();
          this.items.add(recordItem(parsed, at(parsed.place), profile));
          if (parsed.titleRow) this.#titles.note(parsed.titleRow, at(parsed.place), false);
          break;
        case 'unreadable':
          this.items.add(rejectedItem(parsed, at(parsed.place), profile));
          if (parsed.titleRow) this.#titles.note(parsed.titleRow, at(parsed.place), true);
          break;
        case 'listed':
          this.#listed.add(parsed.id, parsed.of, at(parsed.place));
          break;
        case 'triples':
          rdf ??= deletes ? await this.#groupingToDelete() : this.#rdf;
          rdf.add(parsed.triples, parsed.areLines);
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
          this.#listed.takeBackTo(start.items.total);
          this.#titles.takeBackTo(start.items.total);
          rdf?.takeBackEntry();
          const whole = await bytes.whole();
          // Only under its own name does the profile say how a whole list is read.
          const original = whole && parsed.syntax !== 'id-list' ? { syntax: parsed.syntax, bytes: whole } : undefined;
          const position = { ...at({ number: 1 }), wholeEntry: true } as const;
          this.items.add({ kind: 'rejected', position, reason: parsed.reason, original });
          return true;
        }
      }
    }
    if (isPage) this.#pages[RESUMPTION_TOKEN.test(bytes.tail()) ? 'withMore' : 'last'] += 1;
    rdf?.keepEntry(entry, bytes.digest() ?? '');
    return hasAny;
  }
}

function openScratch({ settings, signal }: Reading, schema: string): Promise<Scratch> {
  return Scratch.open(dataFolder(settings.ACCESSION_DATA).scratch, schema, signal);
}

function toDelete(item: UnnumberedItem): UnnumberedItem {
  const position = { ...item.position, toDelete: true } as const;
  return item.kind === 'record'
    ? { ...item, position, record: { ...item.record, deletes: true } }
    : { ...item, position };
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
