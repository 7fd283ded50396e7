import { randomUUID } from 'node:crypto';
import type { JobStore } from '@accession/jobs';
import { FORWARDER_LEASE, type ReportedDestination, type SendRequest, sendRequest } from '@accession/outgoing';
import { Hono } from 'hono';
import type { Dashboard, Env, Exchange, Routes } from '../dashboard.ts';
import { findDestination, lastRequestTo, listDestinations, viewOfDestination } from '../reading/destinations.ts';
import { Refusal } from '../refusal.ts';
import { destinationPage, destinationsPage } from '../views/destinations.ts';
import { render } from '../views/layout.ts';
import { destinationUrl } from '../views/links.ts';
import { TRIAL_RECORDS } from '../views/send-request.ts';
import { flagIn } from './parameters.ts';

export function destinationRoutes({ jobs }: Dashboard): Routes {
  const destinationOf = (c: Exchange): Promise<ReportedDestination> => findDestination(jobs, c.req.query('name'));

  return new Hono<Env>()
    .get('/destinations', async (c) => render(c, destinationsPage(await listDestinations(jobs))))
    .get('/destination', async (c) => {
      const after = c.req.query('after')?.replaceAll('\0', '');
      return render(c, destinationPage(await viewOfDestination(jobs, await destinationOf(c), after)));
    })
    .post('/destination/preview', async (c) => {
      const destination = await destinationOf(c);
      const isBusy = (await lastRequestTo(jobs, destination))?.isOver === false;
      if (!isBusy) await askForwarder(jobs, destination, { id: randomUUID(), dryRun: true, retry: flagIn(c, 'retry') });
      return c.redirect(destinationUrl(destination.name), 303);
    })
    .post('/destination/send', async (c) => {
      const destination = await destinationOf(c);
      await sendAsPreviewed(jobs, destination, c.req.query('preview') ?? '', flagIn(c, 'trial'));
      return c.redirect(destinationUrl(destination.name), 303);
    });
}

/** A preview is good for one send, under the file that it was made with. It allows the deletions that it has shown. */
async function sendAsPreviewed(
  jobs: JobStore,
  destination: ReportedDestination,
  preview: string,
  isTrial: boolean,
): Promise<void> {
  const id = `${preview} sent`;
  const { request, answer } = (await lastRequestTo(jobs, destination)) ?? {};
  if (request?.id === id) return;
  const result = request?.id === preview && request.dryRun ? answer?.result : undefined;
  if (!request || !result || request.digest !== destination.digest || (result.error && !result.needsConsent))
    throw new Refusal(409, 'that preview is out of date, so nothing was sent: make a new one');
  // A deletion that the destination would reject counts towards the fifth too.
  const bounds = isTrial
    ? { limit: TRIAL_RECORDS }
    : { mostDeletions: result.needsConsent ? result.deleted + result.rejected : 0 };
  await askForwarder(jobs, destination, { id, dryRun: false, retry: request.retry, ...bounds });
}

async function askForwarder(
  jobs: JobStore,
  { key, digest, isPaused }: ReportedDestination,
  request: Omit<SendRequest, 'digest'>,
): Promise<void> {
  if (isPaused) throw new Refusal(409, 'the destination is paused in its file');
  // A request that waited for days would be a surprise when it was carried out.
  if (!(await jobs.leases.isHeld(FORWARDER_LEASE))) throw new Refusal(409, 'the forwarder is not running');
  await sendRequest(jobs, key).set({ ...request, digest });
}
