import { availableParallelism } from 'node:os';
import { type Catalogue, type HeldRecord, type RecordFilter, UNCHANGED } from '@accession/catalogue';
import { hasSource, type Scope } from '@accession/publishing';
import { csvLine, MARCXML_CLOSING, MARCXML_OPENING } from '@accession/records';
import type { DumpWriter } from '../publishing/dump-writer.ts';
import type { Draft } from '../publishing/export-folder.ts';
import type { ExportSettings } from '../settings.ts';
import type { Dumper } from './dumper.ts';
import { RECORD_COLUMNS } from './record-row.ts';
import { type Batch, type Pieces, piecesOf } from './record-texts.ts';
import { piecesOnTwoThreads } from './two-threads.ts';

const BATCH_CHARACTERS = 128 * 1024;
/** Fewer are written before a worker has warmed up. */
const RECORDS_WORTH_A_WORKER = 5000;

/** Every record of the scope: in Turtle, as a row of CSV, and in MARCXML if it is MARC. */
export function wholeCatalogue(
  catalogue: Catalogue,
  scope: Scope,
  settings: Pick<ExportSettings, 'CSV_ESCAPE_FORMULAS'>,
  signal: AbortSignal,
): Dumper {
  return {
    check: async () => {},

    revision: async () => `whole catalogue ${await catalogue.revision()} ${settings.CSV_ESCAPE_FORMULAS}`,

    async write(draft: Draft): Promise<Scope> {
      const [revision, filters] = [await catalogue.revision(), await filtersOf(catalogue, scope)];
      const counted = await countOf(catalogue, filters);
      const batches = batchesOf(catalogue, filters, { scope, escapeFormulas: settings.CSV_ESCAPE_FORMULAS }, signal);
      const isLarge = counted >= RECORDS_WORTH_A_WORKER && availableParallelism() > 1;
      const written = await writePieces(draft, isLarge ? piecesOnTwoThreads(batches) : piecesOnThisThread(batches));
      // While records come and go there is no one right number. `records` then vouches for those that stay.
      if (written === counted || (await catalogue.revision()) !== revision) return scope;
      if ((await countOf(catalogue, filters)) !== counted) return scope;
      throw new Error(`the catalogue counts ${counted} records, but gave ${written}: nothing was published`);
    },

    // Records leave a catalogue only by deletions that someone asked for.
    doubtAboutEmpty: async () =>
      (await catalogue.revision()) === UNCHANGED
        ? 'there is no export configuration, and nothing was ever imported'
        : undefined,
  };
}

async function filtersOf(catalogue: Catalogue, scope: Scope): Promise<RecordFilter[]> {
  if (scope.sources === 'all' && scope.except.length === 0) return [{}];
  return (await catalogue.sources()).filter((source) => hasSource(scope, source)).map((source) => ({ source }));
}

async function countOf(catalogue: Catalogue, filters: readonly RecordFilter[]): Promise<number> {
  let count = 0;
  for (const filter of filters) count += await catalogue.count(filter);
  return count;
}

async function* batchesOf(
  catalogue: Catalogue,
  filters: readonly RecordFilter[],
  options: Omit<Batch, 'records'>,
  signal: AbortSignal,
): AsyncIterable<Batch> {
  let [records, characters]: [HeldRecord[], number] = [[], 0];
  for (const filter of filters) {
    for await (const record of catalogue.records(filter)) {
      records.push(record);
      characters += record.text.length;
      if (characters < BATCH_CHARACTERS) continue;
      signal.throwIfAborted();
      yield { records, ...options };
      [records, characters] = [[], 0];
    }
  }
  yield { records, ...options };
}

async function* piecesOnThisThread(batches: AsyncIterable<Batch>): AsyncIterable<Pieces> {
  for await (const batch of batches) yield piecesOf(batch);
}

/** Gives the number of records. */
async function writePieces(draft: Draft, all: AsyncIterable<Pieces>): Promise<number> {
  const [turtle, csv] = [await draft.open('ttl'), await draft.open('csv')];
  let xml: DumpWriter | undefined;
  csv.add(csvLine(RECORD_COLUMNS, false));
  for await (const pieces of all) {
    await turtle.addPiece(pieces.ttl);
    await csv.addPiece(pieces.csv);
    if (pieces.xml.entities > 0) xml ??= (await draft.open('xml')).add(MARCXML_OPENING);
    await xml?.addPiece(pieces.xml);
  }
  xml?.add(MARCXML_CLOSING);
  return csv.entities;
}
