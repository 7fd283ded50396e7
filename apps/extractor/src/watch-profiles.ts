import { sourceKey, sourceMeant } from '@accession/decisions';
import { CATALOGUE, type JobStore, Lease } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Notices } from '@accession/notices';
import { pause, untilDone } from '@accession/service';
import { AllProfiles, type ProfileReading, requireUnchangedId, SourceWaits, whySourceWaits } from '@accession/sources';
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
  const profiles = new AllProfiles(data);
  const target = request?.target ?? CATALOGUE;
  let waited: string[] = [];
  /** The profiles that held nothing up when the jobs were as in `jobsSeen`. */
  let knownToBeRight = new WeakSet<ProfileReading>();
  let jobsSeen = '';

  const whyWaits = async (source: string, { profile }: ProfileReading): Promise<string | undefined> => {
    if (profile instanceof SourceWaits) return profile.message;
    return requireUnchangedId(jobs, { source, target, profile: profile.stored }).then(
      () => undefined,
      (error) => (error instanceof SourceWaits ? error.message : Promise.reject(error)),
    );
  };

  /** With no readings, the folder of profiles cannot be listed. */
  const tell = async (readings: readonly ProfileReading[] | undefined): Promise<void> => {
    const known = await jobs.sources();
    // The sources that waited before are checked too, since a wrong profile may have been removed.
    const sources = new Map<string, ProfileReading | undefined>([
      ...[...waited, ...(readings ? [] : known)].map((source) => [source, undefined] as const),
      ...(readings ?? []).map((reading) => [sourceMeant(reading.source, known), reading] as const),
    ]);
    waited = [];
    for (const [source, reading] of sources) {
      const subject = `profile ${sourceKey(source)}`;
      const reason = await (reading ? whyWaits(source, reading) : whySourceWaits(jobs, data, source, target));
      if (reason === undefined) {
        await notices.endTrouble(subject);
        if (reading) knownToBeRight.add(reading);
      } else {
        waited.push(source);
        await notices.tellTrouble(subject, `the deliveries of ${source} wait: ${reason}`);
      }
    }
  };

  const look = async (): Promise<void> => {
    const latest = [...(await jobs.list({ last: 1 })), ...(await jobs.list({ unfinished: true }))];
    const jobsNow = latest.map(({ id, state }) => id + state).join();
    if (jobsNow !== jobsSeen) [knownToBeRight, jobsSeen] = [new WeakSet(), jobsNow];
    const all = await profiles
      .read()
      .catch((error) => (error instanceof SourceWaits ? undefined : Promise.reject(error)));
    const toCheck = all?.filter((reading) => !knownToBeRight.has(reading));
    if (toCheck?.length === 0 && waited.length === 0) return;
    const lease = await Lease.take(jobs.leases, 'telling of profiles', LEASE_SECONDS);
    if (lease) await tell(toCheck).finally(() => lease.release());
  };

  await untilDone('looking for wrong profiles', { log, signal }, async () => {
    for (; !signal.aborted; await pause(LOOK_EVERY_MS, signal)) await look();
  });
}
