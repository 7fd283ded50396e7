import { writeFile } from 'node:fs/promises';
import type { Catalogue, HeldRecord, RecordFilter } from '@accession/catalogue';
import { UsageError } from '@accession/config';
import type { JobStore } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { recordFromText } from '@accession/records';
import type { ExportSettings } from '../settings.ts';
import { betweenJobs } from '../whole-jobs.ts';
import { DoesNotFit, FILE_FORMATS, type FileFormat, type FormatName } from './formats.ts';

interface Adapters {
  readonly jobs: JobStore;
  readonly catalogue: Catalogue;
  readonly log: Logger;
}

interface Request {
  /** It is whole only once `writeHeld` has returned. */
  readonly path: string;
  readonly format: FormatName;
  /** Without them, all. */
  readonly sources: readonly string[] | undefined;
  readonly signal: AbortSignal;
}

export interface Written {
  records: number;
  /** The RDF records, where the format is one of MARC. */
  leftOut: number;
}

type Settings = Pick<ExportSettings, 'EXPORT_WAIT_SECONDS' | 'LEASE_SECONDS' | 'CSV_ESCAPE_FORMULAS'>;

const PIECE_BYTES = 256 * 1024;

/** Writes the records that are held, as they stand between two jobs. Unlike a dump, it hides nothing. */
export function writeHeld({ jobs, catalogue, log }: Adapters, settings: Settings, request: Request): Promise<Written> {
  const { path, sources, signal } = request;
  const filters = sources?.map((source) => ({ source })) ?? [{}];
  // Someone is waiting for this file, and should hear why it takes time.
  const adapters = {
    jobs,
    catalogue,
    log: { info: (message: string): void => log.warn(message) },
    sources,
    otherwise: 'nothing was written',
  };
  return betweenJobs(adapters, settings, signal, async (isStill) => {
    const written = { records: 0, leftOut: 0 };
    let counted = 0;
    for (const filter of filters) counted += await catalogue.count(filter);
    const content = contentOf(recordsIn(catalogue, filters), FILE_FORMATS[request.format], settings, written);
    await writeFile(path, inPieces(content, signal), { flush: true });
    if (!(await isStill())) return undefined;
    const given = written.records + written.leftOut;
    if (given === counted) return written;
    throw new Error(`the catalogue counts ${counted} records, but gave ${given}: nothing was written`);
  });
}

async function* recordsIn(catalogue: Catalogue, filters: readonly RecordFilter[]): AsyncIterable<HeldRecord> {
  for (const filter of filters) yield* catalogue.records(filter);
}

async function* contentOf(
  records: AsyncIterable<HeldRecord>,
  format: FileFormat,
  { CSV_ESCAPE_FORMULAS: escapeFormulas }: Settings,
  written: Written,
): AsyncIterable<string | Uint8Array> {
  yield format.opening ?? '';
  for await (const held of records) {
    const text = textOf(held, format, escapeFormulas);
    written[text === undefined ? 'leftOut' : 'records'] += 1;
    if (text !== undefined) yield text;
  }
  if (written.records === 0 && written.leftOut > 0) {
    throw new UsageError(`the records are RDF, which ${format.title} cannot hold: ask for --format turtle or csv`);
  }
  yield format.closing ?? '';
}

function textOf(held: HeldRecord, format: FileFormat, escapeFormulas: boolean): string | Uint8Array | undefined {
  const { id, source, text } = held;
  try {
    return format.write(recordFromText(held, text), { source, escapeFormulas });
  } catch (error) {
    if (!(error instanceof DoesNotFit)) throw error;
    const advice = 'Nothing was written; ask for MARCXML, with --format marcxml';
    throw new UsageError(`${id} of the source "${source}": ${error.message}. ${advice}`);
  }
}

async function* inPieces(content: AsyncIterable<string | Uint8Array>, signal: AbortSignal): AsyncIterable<Uint8Array> {
  const waiting: Uint8Array[] = [];
  let size = 0;
  for await (const text of content) {
    const bytes = typeof text === 'string' ? Buffer.from(text) : text;
    waiting.push(bytes);
    size += bytes.length;
    if (size < PIECE_BYTES) continue;
    signal.throwIfAborted();
    yield Buffer.concat(waiting.splice(0));
    size = 0;
  }
  signal.throwIfAborted();
  yield Buffer.concat(waiting);
}
