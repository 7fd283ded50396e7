import { once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { openDashboardStores, readAccess, startDashboard } from '@accession/dashboard';
import { createLogger } from '@accession/logger';
import { type MonitorReply, PATIENCE_MS, unlessStopped, withAdapters } from '@accession/service';
import type { DashboardWork, MonitorQuestion } from './dashboard-thread.ts';

const parent = parentPort as MessagePort;
const { settings, hasCatalogue }: DashboardWork = workerData;
const stop = new AbortController();
const stopped = once(parent, 'message').then(() => stop.abort());

async function askMonitor(topic: MonitorQuestion['topic']): Promise<MonitorReply> {
  const { port1: answers, port2: replyTo } = new MessageChannel();
  parent.postMessage({ topic, replyTo } satisfies MonitorQuestion, [replyTo]);
  const [reply] = await once(answers, 'message');
  answers.close();
  return reply;
}

await withAdapters(async (keep) => {
  const log = createLogger('dashboard', { level: settings.LOG_LEVEL });
  const opening = { log, signal: stop.signal, patienceMs: PATIENCE_MS.service };
  const monitor = { health: () => askMonitor('health'), metrics: () => askMonitor('metrics') };
  const { catalogue, ...stores } = await openDashboardStores(settings, opening, keep);
  const adapters = { ...stores, catalogue: hasCatalogue ? catalogue : undefined, log, monitor };
  parent.postMessage((await keep(startDashboard(adapters, settings, readAccess(settings)))).url);
  await stopped;
}).catch(unlessStopped(stop.signal));

// This ends only the thread, which a download that is still being prepared would keep alive.
process.exit();
