import { requestUndo } from '@accession/history';
import { lastExports, laterJobs } from '@accession/jobs';
import { readDays } from '@accession/query-api';
import { Hono } from 'hono';
import { abortJob, loadForPage, PREVIEW_VARIANTS, previewAgain, reapplyAsPreviewed } from '../actions/job-actions.ts';
import type { Dashboard, Env, Exchange, Routes } from '../dashboard.ts';
import { SPANS } from '../reading/days.ts';
import { latestExports } from '../reading/dumps.ts';
import { fieldsFor } from '../reading/fields.ts';
import { leftInInbox } from '../reading/inbox.ts';
import { viewOfJob } from '../reading/job-view.ts';
import { findJob, listJobs, type NamedJob, undoStateOf } from '../reading/jobs.ts';
import { findRow, listOutcomes, startOfPage } from '../reading/outcomes.ts';
import { historiesOf } from '../reading/record-history.ts';
import { knownSources, sourceProblems } from '../reading/sources.ts';
import { findUpload } from '../reading/uploads.ts';
import { abortPage, undoPage } from '../views/confirm.ts';
import { DELIMITER } from '../views/fields.ts';
import { historyPage } from '../views/history.ts';
import { jobPage } from '../views/job.ts';
import { jobsPage } from '../views/jobs.ts';
import { render } from '../views/layout.ts';
import { jobUrl, withQuery } from '../views/links.ts';
import { publishedPage } from '../views/published.ts';
import { recordPage } from '../views/record.ts';
import { uploadPage } from '../views/upload.ts';
import { choiceIn, jobQueryIn, outcomeQueryIn, pageIn, sequenceIn, sourceIn } from './parameters.ts';

export function pageRoutes(dashboard: Dashboard): Routes {
  const { jobs, settings } = dashboard;
  const jobOf = (c: Exchange): Promise<NamedJob> => findJob(jobs, c.req.param('job') ?? '');

  return new Hono<Env>()
    .get('/', async (c) => {
      const data = {
        list: await listJobs(jobs, jobQueryIn(c), pageIn(c)),
        sources: await knownSources(jobs, settings.ACCESSION_DATA),
        problems: await sourceProblems(jobs, settings.ACCESSION_DATA),
        left: await leftInInbox(dashboard),
      };
      return render(c, jobsPage(data, settings.MAX_UPLOAD_BYTES));
    })
    .get('/jobs/:job', async (c) => {
      const [job, query, until] = [await jobOf(c), outcomeQueryIn(c), sequenceIn(c, 'until')];
      if (until !== undefined) {
        const after = await startOfPage(jobs.ledger, job, query, until);
        return c.redirect(withQuery(jobUrl(job.id), { status: query.status, after }), 303);
      }
      return render(c, jobPage(await viewOfJob(dashboard, job), await listOutcomes(jobs.ledger, job, query)));
    })
    .post('/jobs/:job/preview', async (c) =>
      c.redirect(await previewAgain(dashboard, await jobOf(c), choiceIn(c, 'way', PREVIEW_VARIANTS) ?? 'same'), 303),
    )
    .post('/jobs/:job/reapply', async (c) => c.redirect(await reapplyAsPreviewed(dashboard, await jobOf(c)), 303))
    .get('/jobs/:job/records/:sequence{[0-9]{1,9}}', async (c) => {
      const job = await jobOf(c);
      const row = await findRow(jobs.ledger, job, Number(c.req.param('sequence')));
      return render(c, recordPage(job, row, await fieldsFor(jobs, job, row, DELIMITER)));
    })
    .get('/jobs/:job/abort', async (c) => render(c, abortPage(await jobOf(c))))
    .post('/jobs/:job/abort', async (c) => c.redirect(jobUrl((await abortJob(dashboard, await jobOf(c))).id), 303))
    .get('/jobs/:job/undo', async (c) => {
      const job = await jobOf(c);
      return render(c, undoPage(job, undoStateOf(await laterJobs(jobs, job), job)));
    })
    .post('/jobs/:job/undo', async (c) => c.redirect(jobUrl((await requestUndo(jobs, await jobOf(c))).id), 303))
    .get('/uploads/:id', async (c) => {
      const progress = await findUpload(dashboard, c.req.param('id'));
      return progress.state === 'taken' ? c.redirect(jobUrl(progress.job.id), 303) : render(c, uploadPage(progress));
    })
    .post('/uploads/:id/load', async (c) => c.redirect(await loadForPage(dashboard, c.req.param('id')), 303))
    .get('/history', async (c) => {
      const [record, source] = [c.req.query('record')?.trim() ?? '', sourceIn(c)];
      return render(
        c,
        historyPage(record, source, record === '' ? undefined : await historiesOf(jobs, record, source)),
      );
    })
    .get('/published', async (c) => {
      const [exports, days] = await Promise.all([latestExports(dashboard.exports), readDays(dashboard.query)]);
      const dumps = { exports, attempts: await lastExports(jobs), head: await jobs.feed.head() };
      return render(c, publishedPage(dumps, days, choiceIn(c, 'span', SPANS) ?? 'month', c.get('public')?.scope));
    });
}
