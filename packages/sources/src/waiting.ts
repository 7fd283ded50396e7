import { needsNewKeys } from '@accession/decisions';
import { CATALOGUE, isForCatalogue, type JobRequest, type JobStore } from '@accession/jobs';
import { readProfile, SourceWaits } from './read.ts';

/** Throws `SourceWaits` while the source's records are held under another `id` than that of this profile. */
export async function requireUnchangedId(
  jobs: JobStore,
  { source, target, profile }: Pick<JobRequest, 'source' | 'target' | 'profile'>,
): Promise<void> {
  if (!isForCatalogue({ target })) return;
  const ofSource = { source, target, real: true } as const;
  // A shortcut: the last two jobs were deliveries under this id, so they have passed this check. One job would not be
  // enough, since it may have passed just before a reapply was added.
  const latest = await jobs.list({ ...ofSource, last: 2 });
  if (latest.every(({ origin }) => origin.kind === 'delivery' && origin.profile?.id?.join() === profile?.id?.join()))
    return;
  if (!needsNewKeys(profile?.id, await jobs.list(ofSource))) return;
  throw new SourceWaits(
    `the id of the source "${source}" has changed, so its deliveries would not find the records that it holds: ` +
      'run "accession reapply" for it first',
  );
}

/** Why the source's deliveries wait, if they do. */
export async function whySourceWaits(
  jobs: JobStore | undefined,
  data: string,
  source: string,
  target = CATALOGUE,
): Promise<string | undefined> {
  try {
    const profile = (await readProfile(data, source))?.stored;
    if (jobs) await requireUnchangedId(jobs, { source, target, profile });
    return undefined;
  } catch (error) {
    if (error instanceof SourceWaits) return error.message;
    throw error;
  }
}
