/*
 * Reads files as the extractor does, and counts what they hold. What grows with the files, the ids and the triples,
 * goes to a scratch database in the system's temporary folder. Each entry has a tally of its own, which is added to
 * the total at its end, since a syntax error takes back all that an entry gave.
 */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type Entry, entriesOf } from '@accession/archives';
import { MOST_NAMED } from '@accession/jobs';
import { type Head, isDeletion, kindOf, type Parsed, rdfTriples, readEntry } from '@accession/records';
import { baseIriOf, mayHoldRecords } from '../queueing/delivery-reader.ts';
import { RDF_SCHEMA, RdfGrouping } from '../queueing/rdf-grouping.ts';
import { Scratch } from '../queueing/scratch.ts';
import type { QueueingSettings } from '../queueing/settings.ts';
import { FieldCounts, namesIn } from './field-counts.ts';
import { ID_SCHEMA, IdSurvey } from './id-survey.ts';
import type { Inspection, Some, UnreadFile } from './inspection.ts';
import { NAME_OF_DELETIONS } from './propose-profile.ts';
import { TextEncoding } from './text-encoding.ts';

export interface InspectOptions {
  readonly settings: QueueingSettings;
  readonly encoding: string | undefined;
  readonly signal: AbortSignal;
}

type Counts = Record<string, number>;

const LONGEST_TEXT = 1000;
const LONGEST_LINE = 100;

/** Touches no store and no data folder. Throws `BadDelivery` for an archive that is damaged or past a limit. */
export async function inspectFiles(paths: readonly string[], options: InspectOptions): Promise<Inspection> {
  const { signal } = options;
  const folder = await mkdtemp(join(tmpdir(), 'accession-inspect-'));
  const settings = { ...options.settings, ACCESSION_DATA: folder };
  let scratch: Scratch | undefined;
  try {
    scratch = await Scratch.open(folder, `${RDF_SCHEMA}; ${ID_SCHEMA}`, signal);
    const inspector = new Inspector(scratch, { ...options, settings });
    for (const path of paths) await inspector.readDelivery(path);
    return await inspector.finish();
  } finally {
    await scratch?.close();
    await rm(folder, { recursive: true, force: true });
  }
}

class Tally {
  readonly fields = new FieldCounts();
  readonly encodings: Counts = {};
  readonly kinds: Counts = {};
  readonly notes: Counts = {};
  readonly unreadable: Inspection['unreadable'] = { count: 0, first: [] };
  deletions = 0;

  addAll(other: Tally): void {
    this.fields.addAll(other.fields);
    for (const counts of ['encodings', 'kinds', 'notes'] as const) {
      for (const [name, count] of Object.entries(other[counts])) add(this[counts], name, count);
    }
    this.unreadable.count += other.unreadable.count;
    this.unreadable.first.push(...other.unreadable.first.slice(0, MOST_NAMED - this.unreadable.first.length));
    this.deletions += other.deletions;
  }

  addUnreadable(name: string, reason: string, number?: number): void {
    addTo(this.unreadable, { name, number, reason: reason.slice(0, LONGEST_TEXT) });
  }
}

class Inspector {
  readonly #options: InspectOptions;
  readonly #rdf: RdfGrouping;
  readonly #ids: IdSurvey;
  readonly #total = new Tally();
  readonly #formats: Counts = {};
  readonly #rdfEncodings: Counts = {};
  readonly #unread: Some<UnreadFile> = { count: 0, first: [] };
  readonly #ignored: Some<string> = { count: 0, first: [] };
  readonly #unmarkedDeletions: Some<string> = { count: 0, first: [] };

  constructor(scratch: Scratch, options: InspectOptions) {
    this.#options = options;
    this.#rdf = new RdfGrouping(scratch, options.settings.MAX_RECORD_BYTES);
    this.#ids = new IdSurvey(scratch);
  }

  async readDelivery(path: string): Promise<void> {
    const { settings, signal } = this.#options;
    this.#ids.beginDelivery();
    for await (const entry of entriesOf(path, { settings, openNested: true, signal })) {
      await this.#readEntry(entry, basename(path));
    }
  }

  async #readEntry(entry: Entry, delivery: string): Promise<void> {
    const name = [delivery, ...entry.path].join(' › ');
    if (entry.kind !== 'file' || !mayHoldRecords(entry)) return addTo(this.#ignored, name);
    const names = entry.path.length === 0 ? [delivery] : entry.path;
    const file = (names.at(-1) ?? '').replace(/^.*[/\\]/s, '');
    const { settings, encoding: given } = this.#options;
    const options = {
      name: names.at(-1),
      baseIri: baseIriOf(names),
      encoding: given,
      maxRecordBytes: settings.MAX_RECORD_BYTES,
      contexts: { files: settings.JSONLD_CONTEXT_FILES ?? {}, hosts: settings.JSONLD_CONTEXT_HOSTS ?? [] },
    };
    const [tally, text, recordsBefore] = [new Tally(), new TextEncoding(), this.#ids.records];
    let head: Pick<Head, 'bytes' | 'text'> = { bytes: new Uint8Array(), text: '' };
    const onHead = (seen: typeof head, format: string | undefined): void => {
      head = seen;
      if (format) add(this.#formats, format);
    };
    let [hasAny, hasTriples, inText] = [false, false, 0];

    for await (const parsed of readEntry(text.watch(entry.content), { ...options, onHead })) {
      hasAny = true;
      hasTriples ||= parsed.kind === 'triples';
      if (parsed.kind === 'broken') {
        this.#rdf.takeBackEntry();
        this.#ids.takeBackTo(recordsBefore);
        return this.#total.addUnreadable(name, parsed.reason);
      }
      if (parsed.kind === 'unread') {
        const { reason } = parsed;
        const firstLine = isList(file, reason) ? /^.*/.exec(head.text.slice(0, LONGEST_LINE))?.[0] : undefined;
        addTo(this.#unread, { name, file, reason, encoding: text.name(head.bytes, given), firstLine });
      }
      if (parsed.kind === 'marc' && !parsed.encoding) inText += 1;
      this.#count(parsed, name, tally);
    }

    const encoding = text.name(head.bytes, given);
    // The records that could be read from a text in mixed or unknown encodings are the ones in UTF-8.
    if (inText > 0) add(tally.encodings, encoding === 'unknown' ? 'utf-8' : encoding, inText);
    if (hasTriples) {
      add(this.#rdfEncodings, encoding);
      this.#rdf.keepEntry(name, '');
    }
    if (!hasAny) addTo(this.#ignored, name);
    const hasRecords = hasTriples || Object.keys(tally.kinds).length > 0;
    if (hasRecords && tally.deletions === 0 && NAME_OF_DELETIONS.test(file)) addTo(this.#unmarkedDeletions, file);
    this.#total.addAll(tally);
  }

  async finish(): Promise<Inspection> {
    const [total, properties] = [this.#total, new FieldCounts()];
    for await (const item of this.#rdf.items()) {
      if (item.kind === 'rejected') total.addUnreadable(item.position.entry ?? '', item.reason, item.position.number);
      if (item.kind !== 'record') continue;
      add(total.kinds, 'rdf');
      for (const { kind, count } of item.notes) add(total.notes, kind, count);
      properties.addRecord(
        rdfTriples('', item.record.id, item.record.text).map(({ predicate }) => predicate.slice(1, -1)),
      );
    }
    return {
      records: Object.values(total.kinds).reduce((sum, count) => sum + count, 0),
      formats: this.#formats,
      encodings: { marc: total.encodings, rdf: this.#rdfEncodings },
      kinds: total.kinds,
      deletions: total.deletions,
      notes: total.notes,
      unreadable: total.unreadable,
      unread: this.#unread,
      ignored: this.#ignored,
      unmarkedDeletions: this.#unmarkedDeletions,
      ids: this.#ids.candidates(),
      paddedTo: this.#ids.paddedTo,
      fields: total.fields.list(),
      properties: properties.list(),
      isCutShort: total.fields.isCutShort || properties.isCutShort,
    };
  }

  #count(parsed: Parsed, name: string, tally: Tally): void {
    if (parsed.kind === 'triples') this.#rdf.add(parsed.triples);
    if (parsed.kind === 'deletion') tally.deletions += 1;
    if (parsed.kind === 'unreadable') tally.addUnreadable(name, parsed.reason, parsed.place.number);
    if (parsed.kind !== 'marc') return;
    const { record, encoding, notes } = parsed;
    tally.fields.addRecord(namesIn(record));
    add(tally.kinds, kindOf(record));
    if (encoding) add(tally.encodings, encoding);
    if (isDeletion(record)) tally.deletions += 1;
    for (const { kind, count } of notes) add(tally.notes, kind, count);
    // The rows of one title share their id, and are gathered when they are loaded.
    if (parsed.syntax !== 'kbart') this.#ids.add(record);
  }
}

function isList(file: string, whyUnread: string): boolean {
  if (/^it seems to be a (?:list of ids|table)/.test(whyUnread)) return true;
  return whyUnread.startsWith('it is text in no format') && /\.(?:[ct]sv|txt|lst)$/i.test(file);
}

function add(counts: Counts, name: string, count = 1): void {
  counts[name] = (counts[name] ?? 0) + count;
}

function addTo<T>(some: Some<T>, item: T): void {
  if (++some.count <= MOST_NAMED) some.first.push(item);
}
