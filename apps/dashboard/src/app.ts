import { StoreAway } from '@accession/catalogue';
import { UsageError } from '@accession/config';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import type { Access } from './access/access.ts';
import { Credentials } from './access/credentials.ts';
import { findWhoAsks, isStaff, openToPublic, staffOnly } from './access/gate.ts';
import { findWhatIsPublic } from './access/publish-file.ts';
import { refuseOtherNames, refuseOtherSites, securityHeaders } from './access/request-checks.ts';
import { signInRoutes } from './access/sign-in.ts';
import { assetRoutes } from './assets.ts';
import type { Dashboard, Env, Exchange, Routes } from './dashboard.ts';
import { healthRoutes, metricsRoutes } from './monitoring.ts';
import { Refusal } from './refusal.ts';
import { apiRoutes } from './routes/api.ts';
import { destinationRoutes } from './routes/destinations.ts';
import { downloadRoutes } from './routes/downloads.ts';
import { frontPageRoutes } from './routes/front-page.ts';
import { oaiRoutes } from './routes/oai.ts';
import { pageRoutes } from './routes/pages.ts';
import { publishedRoutes } from './routes/published.ts';
import { recordRoutes } from './routes/records.ts';
import { requireStore } from './routes/require-store.ts';
import { searchRoutes } from './routes/search.ts';
import { sourceRoutes } from './routes/sources.ts';
import { render } from './views/layout.ts';
import { pageBefore, problemPage } from './views/problem.ts';

const CUT_BY_CLIENT = ['ECONNRESET', 'ERR_STREAM_PREMATURE_CLOSE'];

/** A request passes through these in order, so each check protects every route that is added below it. */
export function createApp(dashboard: Dashboard, access: Access): Routes {
  const app = new Hono<Env>();
  app.use(securityHeaders);
  // This comes before the check of the host name, since health probes use names of their own.
  app.route('/', healthRoutes(dashboard));

  const credentials = new Credentials(access, dashboard);
  app.use(findWhatIsPublic(dashboard), refuseOtherNames(access), findWhoAsks(credentials));
  app.route('/', assetRoutes());
  app.route('/', frontPageRoutes(dashboard));
  app.route('/', openToPublic(publishedRoutes(dashboard)));
  app.route('/', openToPublic(recordRoutes(dashboard)));
  app.route('/', openToPublic(oaiRoutes(dashboard)));

  app.use(refuseOtherSites);
  app.route('/', signInRoutes(credentials));

  app.use(staffOnly);
  app.route('/', metricsRoutes(dashboard));
  app.use(requireStore(dashboard.jobs));
  app.route('/api', apiRoutes(dashboard));
  app.route('/api', downloadRoutes(dashboard));
  app.route('/', pageRoutes(dashboard));
  app.route('/', searchRoutes(dashboard));
  app.route('/', sourceRoutes(dashboard));
  app.route('/', destinationRoutes(dashboard));

  app.notFound((c) => answerWithError(c, 404, 'there is nothing at this address'));
  app.onError((error, c) => {
    if (error instanceof Refusal) return answerWithError(c, error.status, error.message);
    if (error instanceof UsageError && isStaff(c)) return answerWithError(c, 409, error.message);
    const isCutByClient =
      CUT_BY_CLIENT.includes((error as NodeJS.ErrnoException).code ?? '') && c.env.outgoing.destroyed;
    if (!isCutByClient) dashboard.log.error({ err: error }, `${c.req.method} ${c.req.path} failed`);
    if (c.env.outgoing.headersSent) return RESPONSE_ALREADY_SENT;
    if (error instanceof StoreAway) return answerWithError(c, 503, 'the catalogue does not answer');
    return answerWithError(c, 500, "the dashboard could not answer; the server's log says why");
  });
  return app;
}

function answerWithError(c: Exchange, status: Refusal['status'] | 500, reason: string): Response | Promise<Response> {
  c.status(status);
  const isBrowser = c.req.header('accept')?.includes('text/html');
  return isBrowser ? render(c, problemPage(status, reason, isStaff(c), pageBefore(c))) : c.json({ error: reason });
}
