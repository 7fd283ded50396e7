import { parentPort, workerData } from 'node:worker_threads';
import { runDashboard } from '@accession/dashboard';

const stop = new AbortController();
parentPort?.once('message', () => stop.abort());
await runDashboard(workerData, { signal: stop.signal, onListening: (url) => parentPort?.postMessage(url) });
process.exit();
