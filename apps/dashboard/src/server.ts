import { createServer } from 'node:http';
import { isIPv6 } from 'node:net';
import { resolve } from 'node:path';
import { dataFolder } from '@accession/disk';
import { OaiProvider } from '@accession/oai';
import { listenOn } from '@accession/service';
import { Uploads } from '@accession/uploads';
import { getRequestListener } from '@hono/node-server';
import type { Access } from './access/access.ts';
import { followPublishing } from './access/publish-file.ts';
import { createApp } from './app.ts';
import type { DashboardAdapters } from './dashboard.ts';
import type { DashboardSettings } from './settings.ts';

export interface RunningDashboard {
  readonly url: string;
  /** Cuts the requests under way. An upload that is cut leaves nothing behind. */
  close(): Promise<void>;
}

const HEADERS_MS = 60_000;
const SILENCE_MS = 10 * 60_000;

export async function startDashboard(
  adapters: DashboardAdapters,
  settings: DashboardSettings,
  access: Access,
): Promise<RunningDashboard> {
  const { jobs, catalogue, search, log } = adapters;
  const { HOST, PORT, ACCESSION_DATA: data } = settings;
  const exports = resolve(settings.FILE_OUTPUT_DIR ?? dataFolder(data).exports);
  const [uploads, publishing] = [new Uploads(data), followPublishing(settings)];
  const oai = catalogue && new OaiProvider({ jobs, catalogue, log }, settings);
  const app = createApp({ ...adapters, exports, uploads, settings, publishing, oai }, access);
  // The other services of this process need the real `Request` and `Response`.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });

  // A large upload takes as long as it takes, so only silence ends a request.
  const server = createServer({ requestTimeout: 0, headersTimeout: HEADERS_MS }, listener).setTimeout(SILENCE_MS);
  const listening = await listenOn(server, HOST, PORT);
  oai?.watchPublishing();
  if (catalogue) search.follow(log);
  const { address, port } = listening.address;
  const host = ['0.0.0.0', '::'].includes(address) ? 'localhost' : isIPv6(address) ? `[${address}]` : address;
  return { url: `http://${host}:${port}/`, close: () => listening.close().finally(() => oai?.close()) };
}
