import { howUndone } from '@accession/decisions';
import { requestUndo } from '@accession/history';
import { laterJobs } from '@accession/jobs';
import { Hono } from 'hono';
import { abortJob, loadUpload } from '../actions.ts';
import type { Dashboard, Env, Exchange, Routes } from '../dashboard.ts';
import { readDays, SPANS } from '../reading/days.ts';
import { latestExports } from '../reading/dumps.ts';
import { fieldsFor } from '../reading/fields.ts';
import { findJob, listJobs, type NamedJob, repeatsOf } from '../reading/jobs.ts';
import { findRow, historyOf, listOutcomes } from '../reading/records.ts';
import { sourceProblems } from '../reading/sources.ts';
import { findUpload } from '../reading/uploads.ts';
import { abortPage, undoPage } from '../views/confirm.ts';
import { historyPage } from '../views/history.ts';
import { jobPage } from '../views/job.ts';
import { jobsPage } from '../views/jobs.ts';
import { render } from '../views/layout.ts';
import { jobUrl } from '../views/links.ts';
import { publishedPage } from '../views/published.ts';
import { recordPage } from '../views/record.ts';
import { uploadPage } from '../views/upload.ts';
import { choiceIn, outcomeQueryIn, pageIn, sourceIn } from './parameters.ts';

export function pageRoutes(dashboard: Dashboard): Routes {
  const { jobs, uploads, settings } = dashboard;
  const jobOf = (c: Exchange): Promise<NamedJob> => findJob(jobs, c.req.param('job') ?? '');

  return new Hono<Env>()
    .get('/', async (c) => {
      const [list, problems] = [
        await listJobs(jobs, sourceIn(c), pageIn(c)),
        await sourceProblems(jobs, settings.ACCESSION_DATA),
      ];
      return render(c, jobsPage(list, problems, settings.MAX_UPLOAD_BYTES));
    })
    .get('/jobs/:job', async (c) => {
      const job = await jobOf(c);
      const list = await listOutcomes(jobs.ledger, job, outcomeQueryIn(c));
      const previewed = job.dryRun ? await uploads.get(job.id) : undefined;
      const loaded = previewed && (await uploads.loadOf(previewed));
      const [undone, repeats] = [howUndone(job, await laterJobs(jobs, job)), await repeatsOf(jobs, job)];
      return render(c, jobPage({ job, undone, repeats, previewed, loaded }, list));
    })
    .get('/jobs/:job/records/:sequence{[0-9]{1,9}}', async (c) => {
      const job = await jobOf(c);
      const row = await findRow(jobs.ledger, job, Number(c.req.param('sequence')));
      return render(c, recordPage(job, row, await fieldsFor(jobs, job, row)));
    })
    .get('/jobs/:job/abort', async (c) => render(c, abortPage(await jobOf(c))))
    .post('/jobs/:job/abort', async (c) => c.redirect(jobUrl((await abortJob(dashboard, await jobOf(c))).id), 303))
    .get('/jobs/:job/undo', async (c) => render(c, undoPage(await jobOf(c))))
    .post('/jobs/:job/undo', async (c) => c.redirect(jobUrl((await requestUndo(jobs, await jobOf(c))).id), 303))
    .get('/uploads/:id', async (c) => {
      const progress = await findUpload(dashboard, c.req.param('id'));
      return progress.state === 'taken' ? c.redirect(jobUrl(progress.job.id), 303) : render(c, uploadPage(progress));
    })
    .post('/uploads/:id/load', async (c) => {
      const { id } = await loadUpload(dashboard, c.req.param('id'));
      return c.redirect(`/uploads/${id}`, 303);
    })
    .get('/history', async (c) => {
      const record = c.req.query('record')?.trim() ?? '';
      return render(c, historyPage(record, record === '' ? undefined : await historyOf(jobs, record)));
    })
    .get('/published', async (c) => {
      const [exports, days] = await Promise.all([latestExports(dashboard.exports), readDays(dashboard.query)]);
      return render(c, publishedPage(exports, days, choiceIn(c, 'span', SPANS) ?? 'month', c.get('public')?.scope));
    });
}
