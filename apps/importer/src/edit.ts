import { type Edit, EXAMPLES_OF_EACH_STEP, type Job, requestOf } from '@accession/jobs';
import { profileFrom } from '@accession/sources';

/** What the job's profile does to a record. In a dry run it also leaves a trail, with a few examples of each step. */
export async function editOf(job: Job): Promise<Edit | undefined> {
  const { profile } = requestOf(job);
  const editor = profile && (await profileFrom(profile)).editor;
  if (!editor) return undefined;
  const given: number[] = [];
  const wantsExample = (step: number): boolean => {
    given[step] = (given[step] ?? 0) + 1;
    return given[step] <= EXAMPLES_OF_EACH_STEP;
  };
  return (record) => editor.edit(record, job.dryRun ? wantsExample : undefined);
}
