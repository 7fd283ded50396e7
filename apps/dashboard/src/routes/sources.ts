import { sourceKey } from '@accession/decisions';
import { requestForWholeSource } from '@accession/history';
import { Lease } from '@accession/jobs';
import { overviewOfSources, readProfile, totalsAsCsv, totalsByMonth } from '@accession/sources';
import type { Draft } from '@accession/sources/editing';
import { Hono } from 'hono';
import type { Dashboard, Env, Exchange, Routes } from '../dashboard.ts';
import { type RuleTrial, tryOnRecords } from '../reading/rule-trial.ts';
import { findSource, viewOfSource } from '../reading/sources.ts';
import { Refusal } from '../refusal.ts';
import { readForm } from '../request-body.ts';
import { render } from '../views/layout.ts';
import { jobUrl, sourceUrl } from '../views/links.ts';
import type { Editing } from '../views/profile-form.ts';
import { sourcePage, sourcesPage } from '../views/sources.ts';
import { flagIn, sourceIn } from './parameters.ts';
import { attachment } from './send-file.ts';

/** A profile may have 256 KiB, and a form may spell each byte with three. */
const MOST_FORM_BYTES = 1024 * 1024;
const TOO_LARGE = 'the rules and checks are larger than 256 KiB, the most that a profile may be';
const SAVING_SECONDS = 30;

export function sourceRoutes(dashboard: Dashboard): Routes {
  const { jobs, settings } = dashboard;
  const sourceOf = (c: Exchange): Promise<string> => findSource(dashboard, sourceIn(c));

  return new Hono<Env>()
    .get('/sources', async (c) => {
      const stores = { jobs, catalogue: await dashboard.catalogue?.() };
      return render(c, sourcesPage(await overviewOfSources(stores, settings.ACCESSION_DATA)));
    })
    .get('/sources.csv', async (c) => {
      const filter = sourceIn(c) === undefined ? {} : { source: await sourceOf(c) };
      const headers = { 'content-type': 'text/csv; charset=utf-8', 'content-disposition': attachment('totals.csv') };
      return c.body(totalsAsCsv(totalsByMonth(await jobs.list(filter))), 200, headers);
    })
    .get('/source', async (c) =>
      render(c, sourcePage(await viewOfSource(dashboard, await sourceOf(c)), { wasSaved: flagIn(c, 'saved') })),
    )
    .post('/source', async (c) => {
      const [source, form] = [await sourceOf(c), await readForm(c.env.incoming, MOST_FORM_BYTES, TOO_LARGE)];
      const draft = { rules: form.get('rules'), checks: form.get('checks') };
      const [version, only] = [form.get('version'), form.get('only')?.trim().replaceAll('\0', '\ufffd') || undefined];
      if (draft.rules === null || draft.checks === null || version === null)
        throw new Refusal(400, 'the form must have rules, checks and version');
      let editing: Editing = { draft: draft as Draft, version, only };
      const { DraftRefused, ProfileChanged } = await import('@accession/sources/editing');
      try {
        if (form.has('save')) {
          await saveUnderLease(dashboard, source, version, draft as Draft);
          return c.redirect(`${sourceUrl(source)}&saved#profile`, 303);
        }
        editing = { ...editing, trial: await tryDraft(dashboard, source, draft as Draft, only) };
      } catch (error) {
        if (!(error instanceof DraftRefused)) throw error;
        editing = { ...editing, refusal: error, isOutdated: error instanceof ProfileChanged };
        c.status(409);
      }
      return render(c, sourcePage(await viewOfSource(dashboard, source), editing));
    })
    .post('/source/reapply', async (c) => {
      const source = await sourceOf(c);
      if (!(await dashboard.catalogue?.()) || !(await jobs.sources()).includes(source))
        throw new Refusal(409, 'the catalogue has no records of this source');
      const profile = (await readProfile(settings.ACCESSION_DATA, source))?.stored;
      const preview = await requestForWholeSource(
        jobs,
        { source, dryRun: true },
        { kind: 'reapply', allow: [], profile },
      );
      return c.redirect(jobUrl(preview.id), 303);
    });
}

async function tryDraft(
  dashboard: Dashboard,
  source: string,
  draft: Draft,
  only?: string,
): Promise<RuleTrial | undefined> {
  const editor = (await import('@accession/sources/editing')).editorOf(draft);
  const catalogue = await dashboard.catalogue?.();
  return catalogue && tryOnRecords({ jobs: dashboard.jobs, catalogue }, source, editor, only);
}

/** Under a lease, or two people who save at once could both find the file unchanged. */
async function saveUnderLease(
  { jobs, settings }: Dashboard,
  source: string,
  version: string,
  draft: Draft,
): Promise<void> {
  const { DraftRefused, saveDraft } = await import('@accession/sources/editing');
  const lease = await Lease.take(jobs.leases, `profile ${sourceKey(source)}`, SAVING_SECONDS);
  if (!lease) throw new DraftRefused('the profile is being saved by someone else just now');
  await saveDraft(settings.ACCESSION_DATA, source, version, draft).finally(() => lease.release());
}
