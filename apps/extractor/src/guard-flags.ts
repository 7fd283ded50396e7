import { UsageError } from '@accession/config';
import { GUARDS, type Guard, type JobRequest, liftedGuards } from '@accession/jobs';
import { encodingNamed } from '@accession/records';

export interface GuardFlags {
  readonly force?: true;
  readonly allow?: readonly string[];
  readonly encoding?: string;
}

/** What `--force`, `--allow` and `--encoding` ask for. */
export function guardOptionsOf({ force, allow = [], encoding }: GuardFlags): Pick<JobRequest, 'allow' | 'encoding'> {
  const words = allow.flatMap((list) => list.split(',')).map((word) => word.trim().toLowerCase());
  const unknown = words.find((word) => !GUARDS.includes(word as Guard));
  if (unknown !== undefined) throw new UsageError(`--allow has "${unknown}": expected some of ${GUARDS.join(',')}`);
  const known = encoding === undefined ? undefined : encodingNamed(encoding);
  if (encoding !== undefined && !known) {
    throw new UsageError(`--encoding is "${encoding}": expected a name like marc-8, iso5426, latin1 or windows-1251`);
  }
  return { allow: liftedGuards({ force, allow: words as Guard[] }), encoding: known };
}
