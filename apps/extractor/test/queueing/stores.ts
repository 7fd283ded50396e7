import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { decodeItem, queueOf } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { openQueue } from '@accession/queue';
import { toIso2709, unpack } from '@accession/records';
import { openJobStore } from '@accession/stores';
import { temporaryFolder } from '@accession/testing';
import { onTestFinished } from 'vitest';
import { zipOf } from '../../../../packages/archives/test/zip-writer.ts';
import { queueDelivery, queueingSettings } from '../../src/index.ts';

const REQUEST = {
  source: 'vendor',
  target: 'catalogue',
  priority: 'bulk',
  operation: 'UPSERT',
  replace: false,
  complete: false,
  allow: [],
  dryRun: false,
};

/** The embedded stores in a new data folder, with a way to deliver to them. */
export async function openStores(given = {}) {
  const folder = temporaryFolder();
  const settings = readSettings(queueingSettings, [{ ACCESSION_DATA: folder, ...given }]);
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 1000 };
  const [jobs, queue] = [await openJobStore(settings, opening), await openQueue(settings, opening)];
  onTestFinished(async () => void (await Promise.all([jobs.close(), queue.close()])));
  const path = join(folder, 'delivery');

  /** The content is a bare file's, or a zip's entries by name, or nothing to take the same file again. */
  function deliver(content, { again = false, request = {}, signal = opening.signal, onProgress = undefined } = {}) {
    if (typeof content === 'string' || content instanceof Uint8Array) writeFileSync(path, content);
    else if (content) writeFileSync(path, zipOf(Object.entries(content).map(([name, content]) => ({ name, content }))));
    const delivery = { path, again, request: { ...REQUEST, ...request } };
    return queueDelivery({ jobs, queue, log: silentLogger }, settings, delivery, { signal, onProgress });
  }

  async function itemsOf(job) {
    const consumer = await queue.consume(queueOf(job, job.operation), { messages: 100_000, bytes: 1 << 30 });
    const messages = (await consumer?.take()) ?? [];
    await consumer?.close();
    return messages
      .map(({ body }) => decodeItem(body))
      .map((item) => (item.record ? { ...item, record: unpack(item.record) } : item));
  }

  return { jobs, queue, settings, path, deliver, itemsOf };
}

/** The job and the items that one delivery gives. */
export async function queued(content, { settings = {}, request = {} } = {}) {
  const { deliver, itemsOf } = await openStores(settings);
  const { job } = await deliver(content, { request });
  return { job, items: await itemsOf(job) };
}

/** ISO 2709, from an id, a title and perhaps a status for each record. */
export function marc(...records) {
  return Buffer.concat(
    records.map(([id, title, status = 'n']) => {
      const fields = [
        { tag: '001', value: id },
        { tag: '245', ind1: '0', ind2: '0', subfields: [{ code: 'a', value: title }] },
      ];
      return toIso2709({ leader: `00000${status}am a2200000 i 4500`, fields }).bytes;
    }),
  );
}
