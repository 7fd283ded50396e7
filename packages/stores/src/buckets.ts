import { UsageError } from '@accession/config';
import type { JobStore } from '@accession/jobs';

type BucketSetting = 'ARCHIVE_S3_BUCKET' | 'QUERY_S3_BUCKET';
type BucketSettings = Readonly<Partial<Record<BucketSetting, string | undefined>>>;

const BUCKET_SETTINGS: readonly BucketSetting[] = ['ARCHIVE_S3_BUCKET', 'QUERY_S3_BUCKET'];

/**
 * The job store remembers the buckets that its changes go to. Without the setting they would go to the data folder, and
 * the bucket's readers would wait for them in vain. Naming another bucket is no oversight, and that one is filled.
 */
export async function requireBuckets(jobs: JobStore, settings: BucketSettings, names = BUCKET_SETTINGS): Promise<void> {
  for (const name of names) {
    const [known, bucket] = [await jobs.facts.get<string>(name), settings[name]];
    if (bucket === known) continue;
    if (bucket !== undefined) await jobs.facts.set(name, bucket);
    else {
      throw new UsageError(
        `${name} is not set, but these jobs' changes have gone to the bucket "${known}" so far: set it again. ` +
          'To use the data folder from now on, run "accession rebuild" without it',
      );
    }
  }
}

/** Forgets the buckets whose setting is gone, and gives their names. */
export async function forgetBuckets(jobs: JobStore, settings: BucketSettings): Promise<string[]> {
  const forgotten: string[] = [];
  for (const name of BUCKET_SETTINGS.filter((name) => settings[name] === undefined)) {
    const known = await jobs.facts.get<string>(name);
    if (known === undefined) continue;
    await jobs.facts.remove(name);
    forgotten.push(known);
  }
  return forgotten;
}
