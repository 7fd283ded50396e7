import { counted } from '@accession/config';
import type { Job, JobStore } from '@accession/jobs';
import { readFetchStatus } from './fetch-status.ts';
import type { Profile } from './profile-file.ts';

/** Why a source's deliveries are not arriving, each as a sentence. */
export interface DeliveryProblems {
  readonly failedFetch: string | undefined;
  readonly silence: string | undefined;
}

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
] as const;

export async function deliveryProblemsOf(
  jobs: JobStore,
  source: string,
  profile: Profile,
  now = new Date(),
): Promise<DeliveryProblems> {
  const status = profile.fetch && (await readFetchStatus(jobs.facts, source));
  const heardAt = profile.expect && ((await lastDeliveryOf(jobs, source))?.createdAt ?? status?.since);
  return {
    failedFetch: status?.failure && `its last fetch failed: ${status.failure}`,
    silence: heardAt ? describeSilence(now.getTime() - Date.parse(heardAt), profile.expect) : undefined,
  };
}

/** A repeat does not count, or a script that loads the same old file every night would hide the silence. */
export async function lastDeliveryOf(jobs: JobStore, source: string): Promise<Job | undefined> {
  return (await jobs.list({ source, real: true, kind: 'delivery', last: 1 }))[0];
}

function describeSilence(ms: number, expected: number | undefined): string | undefined {
  if (expected === undefined || ms <= expected) return undefined;
  const [unit, unitMs] = UNITS.find(([, unitMs]) => expected % unitMs === 0) ?? UNITS[3];
  const [silent, most] = [ms, expected].map((time) => counted(Math.floor(time / unitMs), unit));
  return `it has been silent for ${silent}, and its profile expects a delivery within ${most}`;
}
