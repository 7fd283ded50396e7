import { writeFile } from 'node:fs/promises';
import { zipped } from '@accession/archives';
import { dataFolder, openScratchFile } from '@accession/disk';
import { withChangeFiles } from '@accession/history';
import { shortId } from '@accession/jobs';
import { rejectsFileOf } from '@accession/rejects';
import { Hono } from 'hono';
import type { Dashboard, Env, Routes } from '../dashboard.ts';
import { findJob, hasChangeFiles } from '../reading/jobs.ts';
import { Refusal } from '../refusal.ts';
import { choiceIn } from './parameters.ts';
import { sendFile, sendOpenFile } from './send-file.ts';

export function downloadRoutes({ jobs, settings }: Dashboard): Routes {
  const { scratch } = dataFolder(settings.ACCESSION_DATA);
  return new Hono<Env>()
    .get('/jobs/:job/rejects', async (c) => {
      const rejects = await rejectsFileOf(jobs.ledger, await findJob(jobs, c.req.param('job')));
      if (!rejects) throw new Refusal(404, 'the job has no rejected record to deliver again');
      return sendFile(c, { ...rejects, type: 'application/octet-stream' });
    })
    .get('/jobs/:job/changes', async (c) => {
      const job = await findJob(jobs, c.req.param('job'));
      const marc = choiceIn(c, 'marc', ['iso2709', 'marcxml']) ?? 'iso2709';
      if (!hasChangeFiles(job)) {
        throw new Refusal(409, 'only a finished job that changed the catalogue, and is not pruned, has change files');
      }
      // Made whole before it is sent, so that a record too long for ISO 2709 gives a reason and not a broken download.
      const zip = await openScratchFile(scratch);
      try {
        await withChangeFiles(jobs.feed, [job], { marc, scratch }, (files) => writeFile(zip, zipped(files)));
        return await sendOpenFile(c, zip, 'application/zip', `changes-${shortId(job.id)}.zip`);
      } finally {
        await zip.close();
      }
    });
}
