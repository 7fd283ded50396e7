import { StoreAway } from '@accession/catalogue';
import { UsageError } from '@accession/config';
import type { Answer } from '@accession/oai';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Dashboard, Env, Routes } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';
import { requireStore } from './require-store.ts';

const smallForms = bodyLimit({
  maxSize: 65_536,
  onError: (c) => c.text('the form is too long for a request of OAI-PMH\n', 413),
});
const CLOSED: Answer = { kind: 'later', reason: "OAI-PMH is closed for now; the server's log says why", seconds: 60 };

/** Staff get what the public gets, so that a trial harvest shows what is published. */
export function oaiRoutes({ oai, jobs, log }: Dashboard): Routes {
  return new Hono<Env>().on(['GET', 'POST'], '/oai', smallForms, requireStore(jobs), async (c) => {
    if (!oai) throw new Refusal(404, 'there is no catalogue to harvest');
    const form = c.req.method === 'POST' ? await c.req.text() : '';
    const parameters = new URLSearchParams(`${new URL(c.req.url).search}&${form}`);
    const answer = await oai.answer(parameters).catch((error: unknown) => {
      if (!(error instanceof UsageError || error instanceof StoreAway)) throw error;
      log.warn(`OAI-PMH is closed, since ${error.message}`);
      return CLOSED;
    });
    if (answer.kind === 'not offered') throw new Refusal(404, answer.reason);
    if (answer.kind === 'later') return c.text(`${answer.reason}\n`, 503, { 'retry-after': String(answer.seconds) });
    return c.body(answer.xml, 200, { 'content-type': 'text/xml; charset=utf-8' });
  });
}
