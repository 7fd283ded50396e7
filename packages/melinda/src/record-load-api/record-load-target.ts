import { abandoned, rowFor, rowToSend, skippedRow } from '@accession/decisions';
import {
  type Edit,
  type Failure,
  isChange,
  isRequest,
  type Job,
  type LedgerRow,
  type Loadable,
  type Operation,
  type Target,
  type TargetUnavailable,
  type Work,
} from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { type MarcRecord, unpack } from '@accession/records';
import { headersOf, melindaRequestOf, RECORD_LOAD_API } from '../request.ts';
import { RECORD_SEPARATOR } from './aleph-sequential.ts';
import { alephId, alephTextOf, systemNumberOf, tryWriting } from './calls.ts';
import { ChunkLoad } from './chunk-load.ts';
import type { RecordLoadSettings } from './settings.ts';

/** Only the catalogue's jobs have the other kinds. */
type Sendable = Extract<Loadable, { kind: 'record' | 'deletion' | 'fix' }>;

const CHUNK = { messages: 100, bytes: 4_000_000 };
// A body may be 5 MB, and the record that passes this is at most 100 KB.
const BODY_BYTES = 4_800_000;

export function recordLoadTarget(
  settings: RecordLoadSettings & { readonly CHUNK_SIZE?: number | undefined },
  log: Logger,
): Target {
  let stop: TargetUnavailable | undefined;
  return {
    name: RECORD_LOAD_API,
    address: `${new URL(settings.RECORD_LOAD_URL).host} ${settings.RECORD_LOAD_LIBRARY.toUpperCase()}`,
    chunkSize: { ...CHUNK, messages: settings.CHUNK_SIZE ?? CHUNK.messages },

    async check({ state }) {
      if (stop && state !== 'ABORT') throw stop;
    },

    preview: async (work, records, edit) => ({ rows: rowsOfOneCall(work, records as readonly Sendable[], edit) }),

    async load(loading) {
      const { job, plan } = loading;
      const sent = plan.rows.filter(({ status }) => isChange(status));
      const load = new ChunkLoad(settings, log, loading, sent);
      const result = sent.length > 0 ? await load.run() : { rows: [] };
      stop ??= load.stop;
      // A request can be neither undone nor pruned, so its texts are not kept past the commit.
      const results = (
        isRequest(job) ? result.rows.map((row) => ({ ...row, after: undefined })) : result.rows
      ).values();
      const rows = plan.rows.map((row) => (isChange(row.status) ? (results.next().value as LedgerRow) : row));
      const failure = result.failure ?? prioFailure(job, plan.part, rows);
      return { ...result, rows, ...(failure && { failure }) };
    },

    giveUp: async ({ plan }, reason) => ({
      rows: plan.rows.map((row) => (isChange(row.status) ? abandoned(row, 'unknown', reason) : row)),
    }),
  };
}

/** The loader's results go by system number, and a call has one cataloger. So a chunk ends where either would clash. */
function rowsOfOneCall(work: Work, records: readonly Sendable[], edit: Edit | undefined): LedgerRow[] {
  const rows: LedgerRow[] = [];
  const numbers = new Set<string>();
  const call = headersOf(records[0]);
  let room = BODY_BYTES;
  for (const record of records) {
    const [row, headers] = [expectedRow(work, record, edit), headersOf(record)];
    const number = systemNumberOf(work.part, row);
    if (room <= 0 || headers?.cataloger !== call?.cataloger || headers?.fixType !== call?.fixType) break;
    if (isChange(row.status) && numbers.has(number)) break;
    rows.push(row);
    numbers.add(number);
    if (row.after !== undefined) room -= Buffer.byteLength(alephTextOf(work.part, row)) + RECORD_SEPARATOR.length;
  }
  return rows;
}

function expectedRow({ job, part }: Work, incoming: Sendable, edit: Edit | undefined): LedgerRow {
  if (melindaRequestOf(job)?.noop) return skippedRow(incoming, 'noop', 'the job is a noop');
  if (incoming.kind === 'deletion') return rowFor(incoming, 'rejected', 'record-load-api cannot delete a record');
  if (incoming.kind === 'record' && incoming.record.format !== 'marc') {
    return rowFor(incoming, 'rejected', 'record-load-api takes MARC, and this record is RDF');
  }
  // A new record has no id until Aleph gives it one. A delivery's own id still helps to find it in its file.
  const ownId = isRequest(job) || incoming.kind === 'fix' ? null : incoming.record.id;
  const id = part === 'CREATE' ? ownId : heldIdOf(incoming);
  const rejected = (reason: string): LedgerRow => ({ ...rowFor(incoming, 'rejected', reason), id: id || null });

  const systemNumber = systemNumberOf(part, { sequence: incoming.sequence, id });
  if (!/^\d{9}$/.test(systemNumber) || Number(systemNumber) === 0) {
    return rejected(
      `the id is ${JSON.stringify(systemNumber.slice(0, 100))}: expected an Aleph system number, like "000012345"`,
    );
  }
  if (incoming.kind === 'fix') return { ...rowFor(incoming, 'fixed', null), id };
  const row = { ...rowToSend(incoming, part === 'CREATE' ? 'created' : 'updated', edit), id };
  if (!isChange(row.status)) return row;
  const written = tryWriting(part, row);
  return 'reason' in written ? rejected(written.reason) : row;
}

/** The id of the record in Aleph that is to be updated or fixed: the message's header, or else the 001. */
function heldIdOf(incoming: Exclude<Sendable, { kind: 'deletion' }>): string {
  if (incoming.kind === 'fix') return alephId(incoming.id);
  const { record, headers } = incoming;
  if (record.format !== 'marc' || (headers && record.id !== '')) return alephId(record.id);
  const field = (unpack(record).data as MarcRecord).fields.find(({ tag }) => tag === '001');
  return alephId(field && 'value' in field ? field.value.trim() : '');
}

/** Melinda's HTTP service turns a prio job's state into its answer, so there a record that was not loaded fails the job. */
function prioFailure(job: Job, part: Operation, rows: readonly LedgerRow[]): Failure | undefined {
  if (!isRequest(job) || job.priority !== 'prio') return undefined;
  const row = rows.find(({ status }) => status === 'rejected' || status === 'unknown');
  if (!row) return undefined;
  return row.status === 'rejected'
    ? { status: 422, message: systemNumberOf(part, row) }
    : { status: 500, message: row.reason ?? '' };
}
