import { sourceKey, sourceMeant } from '@accession/decisions';
import { type JobStore, Lease } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Notices } from '@accession/notices';
import { pause, untilDone } from '@accession/service';
import { SourceWaits, sourcesWithProfiles, whySourceWaits } from '@accession/sources';
import type { QueueingSettings } from './queueing/index.ts';
import type { RecordsOptions } from './records-mode.ts';

interface Adapters {
  readonly jobs: JobStore;
  readonly notices: Notices;
  readonly log: Logger;
}

const LOOK_EVERY_MS = 5000;

/**
 * Sends a notice for each source whose profile holds it up, until the signal fires. It does not wait for a delivery to
 * come, since such a source is not fetched either.
 */
export async function watchProfiles(
  { jobs, notices, log }: Adapters,
  { ACCESSION_DATA: data, LEASE_SECONDS }: QueueingSettings,
  { request, signal }: RecordsOptions,
): Promise<void> {
  if (!notices.hasWebhook) return;
  let waited: string[] = [];

  const look = async (): Promise<void> => {
    const known = await jobs.sources();
    const spelt = await sourcesWithProfiles(data).catch((error) =>
      error instanceof SourceWaits ? known : Promise.reject(error),
    );
    // One whose wrong profile has been removed waits no longer.
    const sources = new Set([...spelt.map((name) => sourceMeant(name, known)), ...waited]);
    waited = [];
    for (const source of sources) {
      const [subject, reason] = [
        `profile ${sourceKey(source)}`,
        await whySourceWaits(jobs, data, source, request?.target),
      ];
      if (reason === undefined) await notices.endTrouble(subject);
      else {
        waited.push(source);
        await notices.tellTrouble(subject, `the deliveries of ${source} wait: ${reason}`);
      }
    }
  };

  await untilDone('looking for wrong profiles', { log, signal }, async () => {
    for (; !signal.aborted; await pause(LOOK_EVERY_MS, signal)) {
      const lease = await Lease.take(jobs.leases, 'telling of profiles', LEASE_SECONDS);
      if (lease) await look().finally(() => lease.release());
    }
  });
}
