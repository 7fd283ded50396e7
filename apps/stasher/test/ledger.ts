import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { claimPart, makeReady } from '@accession/jobs';
import { silentLogger as log } from '@accession/logger';
import { openJobStore } from '@accession/stores';
import { temporaryFolder } from '@accession/testing';
import { onTestFinished, vi } from 'vitest';
import { aJob } from '../../../packages/jobs/test/fixtures.ts';
import { openBuckets, stasherSettings, stashLedger } from '../src/index.ts';
import { textsIn } from './files.ts';

/** It writes plain files, which a test can read, unless `common` says otherwise. */
export async function newLedger(common = {}) {
  const data = temporaryFolder();
  const settingsWith = (layer) =>
    readSettings(stasherSettings, [{ ACCESSION_DATA: data, STASH_PLAIN_FILES: 'true', ...common, ...layer }]);
  const opening = { log, signal: new AbortController().signal, patienceMs: 0 };
  const jobs = await openJobStore(settingsWith({}), opening);
  onTestFinished(() => jobs.close());

  /** Commits one job at that moment, and gives the ids that its deposits should have. */
  async function commit(moment, outcomes, request = {}) {
    vi.setSystemTime(moment);
    const job = aJob(request);
    await jobs.add(claimPart(makeReady(job, outcomes.length, {}), 'UPSERT', 'holder'));
    const usual = { position: { entry: null, number: 1 }, status: 'created', format: 'marc', reason: null, notes: [] };
    const rows = outcomes.map((outcome, index) => ({ ...usual, sequence: index + 1, id: `r${index}`, ...outcome }));
    const plan = {
      job: job.id,
      part: 'UPSERT',
      chunk: 0,
      holder: 'holder',
      source: job.source,
      dryRun: job.dryRun,
      rows,
    };
    await jobs.ledger.plan(plan);
    await jobs.ledger.commit(plan, { rows });
    return rows.map(({ sequence }) => `${job.id}-${sequence}`);
  }

  async function stash(moment, layer = {}, wrap = (storage) => storage) {
    vi.setSystemTime(moment);
    const { archive, query, close } = await openBuckets(settingsWith(layer), opening);
    const adapters = { jobs, log, archive: wrap(archive), query: wrap(query) };
    return stashLedger(adapters, settingsWith(layer), opening).finally(close);
  }

  const stashed = () => [textsIn(join(data, 'archive')), textsIn(join(data, 'query'))];
  const forget = () => ['archive', 'query'].map((name) => rmSync(join(data, name), { recursive: true }));
  async function open() {
    const buckets = await openBuckets(settingsWith({}), opening);
    onTestFinished(() => buckets.close());
    return { adapters: { ...buckets, jobs, log }, settings: settingsWith({}) };
  }
  return { data, commit, stash, stashed, forget, open };
}

export const DAY = '2026-03-01';
export const at = (time, day = DAY) => `${day}T${time}:00.000Z`;

/** Wraps storages so that the run fails at that write or removal, counted from 0. */
export function dyingAt(step) {
  let steps = 0;
  return (storage) =>
    new Proxy(storage, {
      get: (_, name) => {
        if (/write|remove/.test(name) && steps++ === step) throw new Error('died');
        return storage[name].bind?.(storage) ?? storage[name];
      },
    });
}
