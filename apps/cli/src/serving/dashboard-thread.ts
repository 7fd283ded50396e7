import { once } from 'node:events';
import { type MessagePort, Worker } from 'node:worker_threads';
import { UsageError } from '@accession/config';
import type { RunningDashboard, ServiceSettings } from '@accession/dashboard';
import type { Monitor } from '@accession/service';

/** The monitor stays with the services that it measures, so the dashboard's thread has to ask. */
export interface MonitorQuestion {
  readonly topic: 'health' | 'metrics';
  readonly replyTo: MessagePort;
}

export interface DashboardWork {
  readonly settings: ServiceSettings;
  /** False when records go to Aleph, even if the data folder holds a catalogue. */
  readonly hasCatalogue: boolean;
}

/**
 * The dashboard gets a thread, and connections to the stores, of its own. A chunk keeps the importer's thread busy
 * for a good part of a second, and an upload or a download would move only a few kilobytes between two chunks.
 */
export async function startDashboardThread(
  work: DashboardWork,
  monitor: Monitor,
  signal: AbortSignal,
): Promise<RunningDashboard> {
  const worker = new Worker(new URL('./dashboard-worker.js', import.meta.url), { workerData: work });
  const ended = new Promise((resolve) => worker.once('exit', resolve));
  worker.on('message', async (message: string | MonitorQuestion) => {
    if (typeof message !== 'string') message.replyTo.postMessage(await monitor[message.topic]());
  });
  const close = async (): Promise<void> => {
    worker.postMessage('stop');
    await ended;
  };
  try {
    const [url] = await once(worker, 'message', { signal });
    return { url, close };
  } catch (error) {
    await close();
    // An error loses its class on the way between threads.
    throw (error as Error).name === 'UsageError' ? new UsageError((error as Error).message) : error;
  }
}
