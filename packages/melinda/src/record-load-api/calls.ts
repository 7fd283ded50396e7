import type { Job, LedgerRow, Plan } from '@accession/jobs';
import { type MarcRecord, recordFromText } from '@accession/records';
import { headersOf, melindaRequestOf } from '../request.ts';
import { RECORD_SEPARATOR, toAlephSequential, type Written } from './aleph-sequential.ts';
import type { Call } from './http.ts';
import type { RecordLoadSettings } from './settings.ts';

/** How to find the process that record-load-api runs for a chunk. It is the `progress` of the chunk's plan. */
export interface LoadProcess {
  readonly processId: number | string;
  readonly loaderProcessId: string;
  readonly pLogFile: string | null;
  readonly pRejectFile: string | null;
}

/** The server would paste this value, or its lack, into a shell command. */
export class UnsafeValue extends Error {
  override readonly name = 'UnsafeValue';
}

export const SAFE_VALUE = /^[A-Za-z0-9_./-]+$/;

const NO_FIX_TYPE =
  'the FIX has no fixType: expected operationSettings.fixType in the job or in its messages, like "DELET"';

/** When Aleph indexes what was loaded: the earlier the year, the sooner. */
const PRIORITY_YEARS = { create: { prio: 1990, bulk: 1992 }, update: { prio: 1998, bulk: 2099 } };

type Query = Record<string, string | number | null | undefined>;

/** Aleph's ids are nine digits. Anything else is left as it is, for the caller to refuse. */
export function alephId(id: string | number): string {
  return /^\d{1,9}$/.test(String(id)) ? String(id).padStart(9, '0') : String(id);
}

/** What the loader calls a row in its input, and so among the rejected. */
export function systemNumberOf(part: Plan['part'], row: Pick<LedgerRow, 'sequence' | 'id'>): string {
  return alephId(part === 'CREATE' ? row.sequence : (row.id ?? ''));
}

/**
 * A row is first written to see whether Aleph can take it. The text is remembered here, so sending need not write it
 * again.
 */
const writtenRows = new WeakMap<LedgerRow, Written>();

export function tryWriting(part: Plan['part'], row: LedgerRow): Written {
  const record = (): MarcRecord =>
    recordFromText({ format: 'marc', id: row.id ?? '' }, row.after ?? '').data as MarcRecord;
  const written = writtenRows.get(row) ?? toAlephSequential(systemNumberOf(part, row), record());
  writtenRows.set(row, written);
  return written;
}

export function alephTextOf(part: Plan['part'], row: LedgerRow): string {
  const written = tryWriting(part, row);
  if ('reason' in written) throw new TypeError(`a planned record cannot be written: ${written.reason}`);
  return written.text;
}

/** The three calls for one chunk. Each throws `UnsafeValue` rather than send one. */
export class Calls {
  readonly library: string;
  readonly #settings: RecordLoadSettings;
  readonly #job: Job;
  readonly #part: Plan['part'];

  constructor(settings: RecordLoadSettings, job: Job, part: Plan['part']) {
    this.#settings = settings;
    this.#job = job;
    this.#part = part;
    this.library = melindaRequestOf(job)?.loadParams.pActiveLibrary ?? settings.RECORD_LOAD_LIBRARY;
  }

  start(rows: readonly LedgerRow[]): Call {
    const { id, priority } = this.#job;
    const [request, headers] = [melindaRequestOf(this.#job), headersOf(rows[0])];
    const cataloger =
      request?.loadParams.pCatalogerIn ??
      headers?.cataloger ??
      request?.cataloger ??
      this.#settings.RECORD_LOAD_CATALOGER;
    const common = { correlationId: id, useLoaderProcessId: 1, pActiveLibrary: this.library };
    if (this.#part === 'FIX') {
      const pFixType = request?.fixType ?? headers?.fixType;
      if (!pFixType) throw new UnsafeValue(NO_FIX_TYPE);
      const body = rows.map((row) => `${row.id}${this.library}`).join('\n');
      return this.#call('POST', { ...common, pFixType, pCatalogerIn: cataloger.toUpperCase() }, body);
    }
    const creates = this.#part === 'CREATE';
    const query = {
      ...common,
      pOldNew: creates ? 'NEW' : 'OLD',
      pFixType: priority === 'prio' ? this.#settings.FIX_PRIO : this.#settings.FIX_BULK,
      pCatalogerIn: cataloger.toUpperCase(),
      pZ07PriorityYear: PRIORITY_YEARS[creates ? 'create' : 'update'][priority],
      pRejectFile: request?.loadParams.pRejectFile,
      pLogFile: request?.loadParams.pLogFile,
    };
    return this.#call('POST', query, rows.map((row) => alephTextOf(this.#part, row)).join(RECORD_SEPARATOR));
  }

  poll(process: LoadProcess): Call {
    const files = this.#part === 'FIX' ? {} : { pLogFile: process.pLogFile, pRejectFile: process.pRejectFile };
    return this.#call('GET', { ...this.#processQuery(process), ...files });
  }

  clear(process: LoadProcess): Call {
    return this.#call('DELETE', this.#processQuery(process));
  }

  #processQuery({ processId, loaderProcessId }: LoadProcess): Query {
    return { correlationId: this.#job.id, pActiveLibrary: this.library, processId, loaderProcessId };
  }

  #call(method: Call['method'], query: Query, body?: string): Call {
    const { RECORD_LOAD_URL, RECORD_LOAD_FIX_PATH, RECORD_LOAD_LOAD_PATH, RECORD_LOAD_API_KEY } = this.#settings;
    const path = this.#part === 'FIX' ? RECORD_LOAD_FIX_PATH : RECORD_LOAD_LOAD_PATH;
    const url = new URL(path ? `${RECORD_LOAD_URL.replace(/\/$/, '')}/${path.replace(/^\//, '')}` : RECORD_LOAD_URL);
    for (const [name, given] of Object.entries(query)) {
      const value = String(given ?? null);
      if (!SAFE_VALUE.test(value)) {
        throw new UnsafeValue(
          `${name} is ${JSON.stringify(value.slice(0, 100))}: expected letters, digits and _ - . / alone`,
        );
      }
      url.searchParams.set(name, value);
    }
    return { method, url, key: RECORD_LOAD_API_KEY, ...(body !== undefined && { body }) };
  }
}
