/*
 * What the buttons on a job's page do. Most of them make a new job, its successor, and two rules keep that safe:
 *
 * A guard can be lifted only on the page of a job that it has stopped, and the new job is always a preview.
 *
 * A preview is loaded only while it still shows what would happen. Otherwise it is made again. For a reapply that is
 * checked here. For a delivery the extractor checks it, since the job may be made much later.
 */
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { requestForWholeSource } from '@accession/history';
import {
  abort,
  GUARDS,
  type Guard,
  isFinished,
  type Job,
  jobKey,
  laterJobs,
  liftedGuards,
  nameOf,
  type PredecessorLink,
  requestOf,
} from '@accession/jobs';
import { readProfile } from '@accession/sources';
import type { Upload } from '@accession/uploads';
import type { Dashboard } from '../dashboard.ts';
import { inboxFilesOf } from '../reading/inbox.ts';
import { guardsThatStopped, successorsAmong, whatHasChanged } from '../reading/job-view.ts';
import { findUpload } from '../reading/uploads.ts';
import { Refusal } from '../refusal.ts';
import { jobUrl, uploadUrl } from '../views/links.ts';

/** How a preview differs from the job that it follows: by one lifted guard, by being only a part, or not at all. */
export const PREVIEW_VARIANTS = [...GUARDS, 'partial', 'same'] as const;
export type PreviewVariant = (typeof PREVIEW_VARIANTS)[number];

export async function abortJob({ jobs }: Dashboard, found: Job): Promise<Job> {
  const job = isFinished(found) ? found : await jobs.update(found.id, abort);
  if (job.state !== 'ABORT') throw new Refusal(409, 'the job cannot be aborted: it has ended already');
  return job;
}

/** Loads what was previewed, or what was held back as a repeat. Gives the address of what comes of it. */
export async function loadForPage(dashboard: Dashboard, id: string): Promise<string> {
  const { upload, job } = await findLoadable(dashboard, id);
  return uploadUrl((await dashboard.uploads.load(upload, { follows: job?.id, unlessChanged: true })).id);
}

/**
 * The same for the JSON API. A program would not look at a second preview, so it gets its load, or a refusal if the
 * load might delete records that the preview did not show.
 */
export async function loadForProgram(dashboard: Dashboard, id: string): Promise<Upload> {
  const { uploads } = dashboard;
  const { upload, job } = await findLoadable(dashboard, id);
  const isAskedAgain = (await uploads.get(uploads.loadIdOf(id))) !== undefined;
  const changed = job && !isAskedAgain && (await whatHasChanged(dashboard, job));
  if (changed === 'profile' || (changed && job && requestOf(job).complete)) {
    throw new Refusal(409, `the ${changed} has changed since, so the load might delete other records: upload it again`);
  }
  return uploads.load(upload, { follows: job?.id });
}

/** Gives the address of the new preview. */
export async function previewAgain(dashboard: Dashboard, job: Job, way: PreviewVariant): Promise<string> {
  if (!isFinished(job)) throw new Refusal(409, 'the job has not ended yet');
  const lifted = GUARDS.filter((guard) => guard === way);
  const stoppedBy = await guardsThatStopped(dashboard.jobs, job);
  if (lifted.some((guard) => !stoppedBy.includes(guard))) throw new Refusal(409, 'that guard has not stopped this job');
  const allow = liftedGuards({ allow: [...requestOf(job).allow, ...lifted] });
  if (job.origin.kind === 'reapply') return reapply(dashboard, job, { dryRun: true, allow });

  const { source, operation, replace, complete, encoding } = requestOf(job);
  const partial = way === 'partial' || !complete;
  const choices = { source, operation, replace, encoding, allow, partial, complete: !partial, force: false };
  const request = { ...choices, name: nameOf(job), dryRun: true, again: true, follows: job.id };
  const occasion = `${job.id} ${way} ${(await successorsOf(dashboard, job)).length}`;
  return uploadUrl((await dashboard.uploads.addKept(await deliveredFile(dashboard, job), request, occasion)).id);
}

/** Does what the preview of a reapply has shown, and gives the address of that job. */
export async function reapplyAsPreviewed(dashboard: Dashboard, preview: Job): Promise<string> {
  if (preview.origin.kind !== 'reapply' || !preview.dryRun || preview.state !== 'DONE')
    throw new Refusal(409, 'the job is no finished preview of a reapply');
  const asked = (await successorsOf(dashboard, preview)).find((job) => !job.dryRun);
  if (asked) return jobUrl(asked.id);
  const changed = await whatHasChanged(dashboard, preview);
  return reapply(dashboard, preview, { dryRun: changed !== undefined, allow: preview.origin.allow, changed });
}

async function reapply(
  { jobs, settings }: Dashboard,
  { id, source }: Job,
  {
    dryRun,
    allow,
    changed,
  }: Pick<Job, 'dryRun'> & Pick<PredecessorLink, 'changed'> & { readonly allow: readonly Guard[] },
): Promise<string> {
  const profile = (await readProfile(settings.ACCESSION_DATA, source))?.stored;
  const origin = { kind: 'reapply', allow, profile, follows: id, changed } as const;
  return jobUrl((await requestForWholeSource(jobs, { source, dryRun }, origin)).id);
}

async function successorsOf(dashboard: Dashboard, job: Job): Promise<Job[]> {
  return successorsAmong(dashboard, await laterJobs(dashboard.jobs, job), job);
}

async function findLoadable(dashboard: Dashboard, id: string): Promise<{ upload: Upload; job: Job | undefined }> {
  const progress = await findUpload(dashboard, id);
  const { upload, state } = progress;
  const job = 'job' in progress ? progress.job : undefined;
  if (!upload.dryRun && !job?.dryRun && state !== 'repeat')
    throw new Refusal(409, 'the upload is neither a preview nor a repeat');
  return { upload, job };
}

/** Other deliveries may have had the same name, so it is known by its bytes. */
async function deliveredFile(dashboard: Dashboard, job: Job): Promise<string> {
  const upload = await dashboard.uploads.get(job.id);
  if (upload) return dashboard.uploads.pathOf(upload);
  for (const path of await inboxFilesOf(dashboard, job)) {
    const hash = createHash('sha256');
    await pipeline(createReadStream(path), hash);
    if (jobKey(requestOf(job), hash.digest('hex')) === job.key) return path;
  }
  throw new Refusal(409, 'the file of this job is no longer in the inbox: deliver it again on the Jobs page');
}
