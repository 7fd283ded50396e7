import { catalogueSettings, openCatalogue } from '@accession/catalogue';
import { readSettings } from '@accession/config';
import { encodeItem, makeReady, queueOf } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { itemMessage } from '@accession/melinda';
import { openQueue, queueSettings } from '@accession/queue';
import { pack } from '@accession/records';
import { jobStoreSettings, openJobStore } from '@accession/stores';
import { collect, temporaryFolder } from '@accession/testing';
import { onTestFinished } from 'vitest';
import { aJob } from '../../../packages/jobs/test/fixtures.ts';
import { catalogueTarget, importJobs, importSettings } from '../src/index.ts';

export function marc(id, title, { status = 'n', changed } = {}) {
  const fields = [
    { tag: '001', value: id },
    ...(changed ? [{ tag: '005', value: changed }] : []),
    { tag: '245', ind1: '0', ind2: '0', subfields: [{ code: 'a', value: title }] },
  ];
  return { format: 'marc', id, data: { leader: `00000${status}am a2200000 i 4500`, fields } };
}

export function rdf(name, values) {
  const id = `https://example.org/${name}`;
  const lines = values.map(([property, value]) => `<${id}> <https://example.org/${property}> "${value}" .\n`);
  return { format: 'rdf', id, data: lines.sort().join('') };
}

/** An importer on the embedded stores, with a way to queue jobs as the extractor does. */
export async function embedded(given = {}) {
  const schema = { ...importSettings, ...jobStoreSettings, ...queueSettings, ...catalogueSettings };
  const settings = readSettings(schema, [given, { ACCESSION_DATA: temporaryFolder(), POLL_WAIT_TIME: '1' }]);
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 0 };
  const [jobs, queue, catalogue] = await Promise.all(
    [openJobStore, openQueue, openCatalogue].map((open) => open(settings, opening)),
  );
  onTestFinished(() => Promise.all([jobs, queue, catalogue].map((store) => store.close())));
  const adapters = { jobs, queue, target: catalogueTarget({ jobs, catalogue }, settings), log: silentLogger };

  async function enqueue(records, request = {}) {
    const job = aJob(request, { name: 'a.mrc' });
    const messages = records.map((record, index) => {
      const place = { sequence: index + 1, position: { entry: null, number: index + 1 } };
      const item = { ...place, kind: 'record', record: pack(record), notes: [] };
      return itemMessage(job, item.sequence, encodeItem(item));
    });
    await jobs.add(job);
    await queue.declare(queueOf(job, job.operation));
    await queue.send(queueOf(job, job.operation), messages);
    return { ...(await jobs.update(job.id, (job) => makeReady(job, records.length))), messages };
  }

  const run = (replaced = {}, options = {}) =>
    importJobs({ ...adapters, ...replaced }, settings, { signal: opening.signal, only: () => true, ...options });
  const outcomes = ({ id }) => collect(jobs.ledger.outcomes(id));

  return {
    ...adapters,
    catalogue,
    settings,
    enqueue,
    run,
    outcomes,
    statuses: async (job) => (await outcomes(job)).map(({ status }) => status),
    held: async () => (await collect(catalogue.records())).map(({ text }) => text),
    async load(records, request) {
      const job = await enqueue(records, request);
      await run();
      return outcomes(job);
    },
  };
}

/** The object, with some methods replaced. */
export function withMethods(object, methods) {
  return new Proxy(object, {
    get: (_, name) => methods[name] ?? (typeof object[name] === 'function' ? object[name].bind(object) : object[name]),
  });
}
