import { isForCatalogue, type JobRequest } from '@accession/jobs';
import { readProfile } from '@accession/sources';

export interface Handing {
  /** The data folder. */
  readonly data: string;
  /** The delivery's files. */
  readonly paths: readonly string[];
  /** It is only a part of its source, whatever the profile says. */
  readonly isPartial?: boolean | undefined;
}

/** What was asked for, with what the source's profile adds. Throws `SourceWaits` while that profile is wrong. */
export async function underProfile(asked: JobRequest, { data, isPartial }: Handing): Promise<JobRequest> {
  const profile = await readProfile(data, asked.source);
  if (!profile) return asked;
  const mayBeComplete = !isPartial && asked.operation === 'UPSERT' && isForCatalogue(asked);
  return {
    ...asked,
    complete: asked.complete || (profile.complete === true && mayBeComplete),
    encoding: asked.encoding ?? profile.encoding,
    profile: profile.stored,
  };
}
