/* The product on its embedded stores, driven as `run` and `undo` drive it, but within this process. */
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openCatalogue } from '@accession/catalogue';
import { queueDelivery, requestFor } from '@accession/extractor';
import { requestUndo } from '@accession/history';
import { catalogueTarget, importJobs } from '@accession/importer';
import type { Job } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { openQueue } from '@accession/queue';
import { openJobStore } from '@accession/stores';
import { collect } from '@accession/testing';
import { recordFromText } from '../../../../packages/records/src/index.ts';
import { readPipelineSettings } from '../../src/pipeline.ts';
import type { Delivery } from './model.ts';
import { bytesOf } from './universe.ts';

export type Command = { readonly delivery: Delivery; readonly dryRun?: boolean } | { readonly undo: Job };

const SOURCE = 'vendor';
/** Waiting for a disk would take most of the time, and no kill here loses what was written. */
const IN_MEMORY = '/dev/shm';

export async function install(chunkSize: number) {
  const folder = mkdtempSync(join(existsSync(IN_MEMORY) ? IN_MEMORY : tmpdir(), 'accession-test-'));
  const [data, files] = [join(folder, 'data'), join(folder, 'files')];
  mkdirSync(files, { recursive: true });
  const settings = readPipelineSettings([{ ACCESSION_DATA: data, CHUNK_SIZE: `${chunkSize}`, POLL_WAIT_TIME: '1' }]);
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 0 };
  const open = async () => ({
    jobs: await openJobStore(settings, opening),
    queue: await openQueue(settings, opening),
    catalogue: await openCatalogue(settings, opening),
  });
  let stores = await open();
  const close = () => Promise.all(Object.values(stores).map((store) => store.close()));

  async function give(command: Command, { jobs, queue, catalogue } = stores, signal = opening.signal) {
    const adapters = { jobs, queue, target: catalogueTarget({ jobs, catalogue }, settings), log: silentLogger };
    const { job, repeat } =
      'undo' in command
        ? { job: await requestUndo(jobs, command.undo), repeat: false }
        : await queueDelivery(adapters, settings, handIn(command.delivery, command.dryRun), { signal, insists: true });
    await importJobs(adapters, settings, { signal, only: ({ id }) => id === job.id, insistOn: job.id });
    return { job: await jobs.get(job.id), repeat };
  }

  function handIn({ name, content, complete, allow, again }: Delivery, dryRun = false) {
    const path = join(files, name);
    writeFileSync(path, bytesOf(content));
    return { path, again, request: requestFor(path, join(data, 'inbox'), { source: SOURCE, complete, allow, dryRun }) };
  }

  return {
    give,
    remove: () => close().finally(() => rmSync(folder, { recursive: true })),
    jobs: () => stores.jobs.list({ source: SOURCE }),

    /** Every store fails from that call on, and all are then opened anew. Tells whether the command got that far. */
    async kill(command: Command, atCall: number): Promise<boolean> {
      const death = new AbortController();
      let calls = 0;
      const isDead = (): boolean => {
        if (++calls === atCall) death.abort(new Error('killed'));
        return death.signal.aborted;
      };
      const dying = Object.fromEntries(Object.entries(stores).map(([name, store]) => [name, mortal(store, isDead)]));
      await give(command, dying, death.signal).catch((error) => {
        if (!death.signal.aborted) throw error;
      });
      await close();
      stores = await open();
      return death.signal.aborted;
    },

    /** By id, in the model's notation. */
    async held(): Promise<Record<string, string>> {
      const records = await collect(stores.catalogue.records({ source: SOURCE }));
      return Object.fromEntries(records.map((record) => [record.id, notationOf(record)]));
    },
  };
}

function notationOf(record): string {
  if (record.format === 'rdf') return record.text.trim().split('\n').sort().join('\n');
  const { leader, fields } = recordFromText(record, record.text).data;
  const values = fields.flatMap(({ tag, value, subfields }) => [tag, value ?? subfields[0].value]);
  return [leader.slice(5, 7), ...values].join(' ');
}

/** The store, with its parts and its consumers, of which no call gets through once it is dead. */
function mortal(store, isDead: () => boolean) {
  return new Proxy(store, {
    get(_, name) {
      const member = store[name];
      if (typeof member !== 'function') return member && typeof member === 'object' ? mortal(member, isDead) : member;
      return (...values) => {
        if (isDead()) return failure();
        const result = member.apply(store, values);
        return name === 'consume' ? result.then((consumer) => consumer && mortal(consumer, isDead)) : result;
      };
    },
  });
}

/** It fails whether it is awaited or iterated. */
function failure() {
  const failed = Promise.reject(new Error('killed'));
  failed.catch(() => {});
  return Object.assign(failed, { [Symbol.asyncIterator]: () => ({ next: () => failed }) });
}
