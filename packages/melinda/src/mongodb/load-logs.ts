import type { Connection, ReportedChunk } from '@accession/jobs/mongodb';
import type { LoaderResult } from '../record-load-api/results.ts';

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
