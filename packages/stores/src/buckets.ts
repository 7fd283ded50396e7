import { UsageError } from '@accession/config';
import type { JobStore } from '@accession/jobs';

type BucketSetting = 'ARCHIVE_S3_BUCKET' | 'QUERY_S3_BUCKET';
type BucketSettings = Readonly<Partial<Record<BucketSetting, string | undefined>>>;

const BUCKET_SETTINGS: readonly BucketSetting[] = ['ARCHIVE_S3_BUCKET', 'QUERY_S3_BUCKET'];

/**
 * The job store remembers which buckets its changes go to, and this refuses to go on if a bucket's setting is missing.
 * The changes would otherwise go to the data folder, and the bucket's readers would wait in vain. A setting that names
 * another bucket is taken as a deliberate move.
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
