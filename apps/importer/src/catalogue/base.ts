import { UsageError } from '@accession/config';
import { type Job, TargetUnavailable } from '@accession/jobs';
import { readPublishing } from '@accession/publishing';

const RETRY_AFTER_MS = 10_000;

/**
 * The address under which the job's new records get their IRIs. A record keeps its IRI for good, so while publish.yaml
 * is wrong, a job that may create records waits.
 */
export async function baseFor(job: Job, data: string): Promise<string | undefined> {
  if (!mayCreate(job)) return undefined;
  try {
    return (await readPublishing({ ACCESSION_DATA: data, EXCLUDE_SOURCES: undefined })).file?.base;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const message = `the job waits, since the IRIs of new records depend on a file that is wrong: ${error.message}`;
    throw new TargetUnavailable(message, { untouched: false, retryAfterMs: RETRY_AFTER_MS });
  }
}

/** An undo brings records back under the IRIs that they had. */
function mayCreate({ origin, operation, state, error }: Job): boolean {
  return (
    (origin.kind === 'delivery' || origin.kind === 'reapply') &&
    (operation === 'UPSERT' || operation === 'CREATE') &&
    state !== 'ABORT' &&
    !error
  );
}
