import { howUndone, whyNotUndoable } from '@accession/decisions';
import { differenceOf, requestUndo } from '@accession/history';
import {
  deliveryOf,
  describeNotes,
  isFinished,
  type Job,
  laterJobs,
  type Outcome,
  jobJson as sharedJobJson,
} from '@accession/jobs';
import { Hono } from 'hono';
import { abortJob, loadForProgram } from '../actions/job-actions.ts';
import { receiveUpload } from '../actions/receive-upload.ts';
import type { Dashboard, Env, Exchange, Routes } from '../dashboard.ts';
import { dumpUrl, latestExports } from '../reading/dumps.ts';
import { fieldsFor } from '../reading/fields.ts';
import { findJob, listJobs, repeatsOf } from '../reading/jobs.ts';
import { findRow, listOutcomes } from '../reading/outcomes.ts';
import { latestStepsOf } from '../reading/record-history.ts';
import { findUpload, type UploadProgress } from '../reading/uploads.ts';
import { Refusal } from '../refusal.ts';
import { jobQueryIn, outcomeQueryIn, pageIn } from './parameters.ts';

export function apiRoutes(dashboard: Dashboard): Routes {
  const { jobs } = dashboard;
  const jobOf = (c: Exchange): Promise<Job> => findJob(jobs, c.req.param('job') ?? '');
  const accepted = async (c: Exchange, id: string): Promise<Response> =>
    c.json(uploadJson(await findUpload(dashboard, id)), 202, { location: `/api/uploads/${id}` });

  return new Hono<Env>()
    .get('/jobs', async (c) => {
      const list = await listJobs(jobs, jobQueryIn(c), pageIn(c));
      return c.json({ jobs: list.jobs.map(jobJson), repeats: list.repeats, next: list.hasMore ? list.page + 1 : null });
    })
    .get('/jobs/:job', async (c) => {
      const job = await jobOf(c);
      return c.json({
        ...jobJson(job),
        undone: howUndone(job, await laterJobs(jobs, job)) === 'wholly',
        repeats: await repeatsOf(jobs, job),
        whyNotUndoable: whyNotUndoable(job) ?? null,
      });
    })
    .get('/jobs/:job/outcomes', async (c) => {
      const { outcomes, next } = await listOutcomes(jobs.ledger, await jobOf(c), outcomeQueryIn(c));
      return c.json({ outcomes: outcomes.map(outcomeJson), next });
    })
    .get('/jobs/:job/outcomes/:sequence{[0-9]{1,9}}', async (c) => {
      const job = await jobOf(c);
      const row = await findRow(jobs.ledger, job, Number(c.req.param('sequence')));
      const fields = (await fieldsFor(jobs, job, row)) ?? null;
      return c.json({ ...outcomeJson(row), fields, difference: differenceOf(row) ?? null });
    })
    .post('/jobs/:job/abort', async (c) => c.json(jobJson(await abortJob(dashboard, await jobOf(c)))))
    .post('/jobs/:job/undo', async (c) => {
      const undo = await requestUndo(jobs, await jobOf(c));
      return c.json(jobJson(undo), 202, { location: `/api/jobs/${undo.id}` });
    })
    .post('/uploads', async (c) => accepted(c, (await receiveUpload(dashboard, c)).id))
    .get('/uploads/:id', async (c) => c.json(uploadJson(await findUpload(dashboard, c.req.param('id')))))
    .post('/uploads/:id/load', async (c) => accepted(c, (await loadForProgram(dashboard, c.req.param('id'))).id))
    .get('/history', async (c) => {
      const record = c.req.query('record');
      if (!record) throw new Refusal(400, "record is missing: expected a record's id, 001 or IRI");
      const { steps, earlier } = await latestStepsOf(jobs, record);
      const history = steps.map(({ jobId, job, source, committedAt, row }) => ({
        job: jobId,
        delivery: deliveryOf(job),
        source,
        committedAt,
        ...outcomeJson(row),
        difference: differenceOf(row) ?? null,
      }));
      return c.json({ history, earlier });
    })
    .get('/dumps', async (c) => {
      const dumps = (await latestExports(dashboard.exports)).flatMap(({ created, dumps }) =>
        dumps.map(({ name, bytes, entities, sha256 }) => ({
          name,
          url: dumpUrl(name),
          created,
          bytes,
          entities,
          sha256,
        })),
      );
      return c.json({ dumps });
    });
}

function jobJson(job: Job): object {
  const { pruned, ...shared } = sharedJobJson(job);
  return { ...shared, finished: isFinished(job), notes: describeNotes(job) };
}

function outcomeJson({ sequence, status, format, id, title, position, reason, notes }: Outcome): object {
  return { sequence, status, format, id, title: title ?? null, position, reason, notes: notes.map(({ text }) => text) };
}

function uploadJson(progress: UploadProgress): object {
  const { follows, unlessChanged, ...asked } = progress.upload;
  return {
    ...asked,
    state: progress.state,
    job: 'job' in progress ? progress.job.id : null,
    reason: ('reason' in progress && progress.reason) || null,
  };
}
