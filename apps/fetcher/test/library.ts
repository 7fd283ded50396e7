import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readSettings } from '@accession/config';
import { openSqliteJobStore } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { readProfile } from '@accession/sources';
import { temporaryFolder } from '@accession/testing';
import { FetchedDeliveries, pathsOfFetched } from '@accession/uploads';
import { onTestFinished } from 'vitest';
import { fetchSettings, fetchSource } from '../src/index.ts';

/** A data folder with the source "vendor", which is fetched in this process. */
export async function libraryWith(profile, changed = {}) {
  const data = temporaryFolder();
  const jobs = await openSqliteJobStore(join(data, 'jobs.sqlite'));
  onTestFinished(() => jobs.close());
  const quick = { FETCH_SETTLE_SECONDS: 0.01, FETCH_RETRY_SECONDS: 0 };
  const settings = { ...readSettings(fetchSettings, [{ ACCESSION_DATA: data }]), ...quick, ...changed };
  const troubles = [];
  const notices = { tellTrouble: async (_, text) => void troubles.push(text), endTrouble: async () => {} };
  const adapters = { jobs, notices, log: silentLogger };
  const deliveries = new FetchedDeliveries(data, 'vendor');
  const setProfile = (value) => put(join(data, 'config/sources'), 'vendor.yaml', JSON.stringify(value));
  setProfile(profile);

  /** `got` has the names in each new delivery, and `texts` the contents of all their files. */
  const fetch = async (more = {}) => {
    const request = {
      source: 'vendor',
      profile: await readProfile(data, 'vendor'),
      signal: new AbortController().signal,
    };
    const result = await fetchSource(adapters, settings, { ...request, ...more });
    const made = (await deliveries.list()).filter(({ id }) => result.delivered.includes(id));
    const paths = made.flatMap(pathsOfFetched);
    const got = made.map(
      (one) => `${one.files.map((file) => basename(file)).join('+')}${one.isPartial ? '' : ' (complete)'}`,
    );
    return { failure: undefined, ...result, got, paths, texts: paths.map((path) => readFileSync(path, 'latin1')) };
  };
  return { data, jobs, adapters, settings, troubles, deliveries, setProfile, fetch };
}

/** Writes a file that is dated that day of March 2026. */
export function put(folder, name, content, day = 1) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  utimesSync(path, new Date(), new Date(Date.UTC(2026, 2, day)));
}

/** Options for `fetch` that run the work once, when the fetch first reports that step. */
export function during(step, work) {
  let isDone = false;
  return {
    onProgress(doing, share) {
      if (isDone || !step(doing, share)) return;
      isDone = true;
      work();
    },
  };
}

export const SETTLING = (doing) => doing.startsWith('making sure');
export const HALF_WAY = (_, share) => share > 0.5;
