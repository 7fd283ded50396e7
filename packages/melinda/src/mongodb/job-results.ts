/*
 * What Melinda's services read about a load: the results in the job's document, and the reports in the collection `logs`.
 */

import type { Operation, Outcome } from '@accession/jobs';
import type { ChunkResults, Connection, ReportedChunk } from '@accession/jobs/mongodb';
import { BSON, type Document } from 'mongodb';
import type { LoaderResult } from '../record-load-api/results.ts';
import { headersOf } from '../request.ts';
import type { JobDocument } from './job-document.ts';

/** Well short of MongoDB's 16 MiB, so that other services can still add to the job. */
const MOST_JOB_BYTES = 12 * 1024 * 1024;
const NO_ID = '000000000';

/** The update that appends a part's results to its job, for Melinda's services to read, as far as they fit. */
export async function appendResults(
  document: JobDocument,
  part: Operation,
  chunks: AsyncIterable<ChunkResults>,
): Promise<{ $set: Document; $push: Document }> {
  const arrays = { records: [] as Document[], handledIds: [] as string[], rejectedIds: [] as string[] };
  const reports: Document[] = [];
  const $set: Document = {};
  let bytes = document.bytes;
  for await (const { outcomes, report } of chunks) {
    const loader = report as LoaderResult | undefined;
    const records = outcomes.map((outcome) => recordResult(part, outcome));
    bytes += BSON.calculateObjectSize({ records, loader });
    if (bytes > MOST_JOB_BYTES) {
      $set.recordsTruncated = true;
      break;
    }
    arrays.records.push(...records);
    arrays.handledIds.push(...(loader?.handledIds ?? []));
    arrays.rejectedIds.push(...(loader?.rejectedIds ?? []));
    if (loader?.keepReport) reports.push(loader.report);
  }
  $set['accession.appended'] = (document.accession?.appended ?? 0) + arrays.records.length;
  const $push: Document = {};
  for (const [name, items] of Object.entries({
    ...arrays,
    ...(reports.length > 0 && { loadProcessReports: reports }),
  })) {
    if (document.isList[name]) $push[name] = { $each: items };
    else $set[name] = items;
  }
  return { $set, $push };
}

function recordResult(part: Operation, outcome: Outcome): Document {
  const { id, status, candidates } = outcome;
  const headers = headersOf(outcome);
  const hasDatabaseId = (part !== 'CREATE' || status === 'created') && /^\d{9}$/.test(id ?? '');
  const [recordStatus, detailedRecordStatus, message] = melindaStatusOf(outcome);
  return {
    databaseId: hasDatabaseId ? id : NO_ID,
    recordMetadata: headers?.recordMetadata ?? { blobSequence: outcome.sequence, title: outcome.title },
    recordStatus,
    detailedRecordStatus,
    message: [...(headers?.notes ?? []), message].join(' - '),
    ids: candidates,
  };
}

function melindaStatusOf({
  status,
  id,
  reason,
  notAtFault,
}: Outcome): [status: string, detail: string, message: string | null] {
  switch (status) {
    case 'created':
      return ['CREATED', 'CREATED', `Created record ${id}.`];
    case 'updated':
      return ['UPDATED', 'UPDATED', `Updated record ${id}`];
    case 'fixed':
      return ['FIXED', 'FIXED', `Fixed record ${id}`];
    case 'rejected':
      return notAtFault ? ['ERROR', 'ERROR', reason] : ['INVALID', 'INVALID', reason];
    case 'unknown':
      return ['ERROR', 'UNKNOWN', reason];
    default:
      return ['SKIPPED', 'SKIPPED', reason];
  }
}

/** Copies the loader's report to Melinda's collection `logs`, under the chunk's id, so that it stands there once. */
export async function logReport(
  connection: Connection,
  { id, job, committedAt, report }: ReportedChunk,
): Promise<void> {
  const item = {
    _id: id,
    logItemType: 'LOAD_PROCESS_LOG',
    correlationId: job,
    ...(report as LoaderResult).report,
    creationTime: committedAt,
    protected: false,
  };
  await connection.insert('logs', item);
}
