import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readSettings } from '@accession/config';
import type { JobStore } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { jobStoreSettings, openJobStore } from '@accession/stores';
import {
  eventually,
  type Koha,
  namespaceOn,
  type RunningApp,
  type Server,
  spawnApp,
  startProxy,
} from '@accession/testing/standalone';
import { listProgress } from '../../../apps/forwarder/src/progress.ts';
import { folderSite } from '../../../apps/forwarder/test/files/files-site.ts';
import { kohaSite } from '../../../apps/forwarder/test/koha/koha-site.ts';
import type { Site } from '../../../apps/forwarder/test/site.ts';
import { solrSite } from '../../../apps/forwarder/test/solr/solr-site.ts';
import { diceFor } from '../dice.ts';
import { strike } from './faults.ts';
import { drawDeliveries } from './model.ts';

export interface Servers {
  readonly solr: Server<'solr'>;
  /** Without it, the job store is embedded. */
  readonly mongodb?: Server<'mongodb'> | undefined;
}

export interface Round {
  readonly hits: readonly string[];
  readonly problems: readonly string[];
  /** It is kept if there are problems. */
  readonly folder: string;
}

const CATCH_UP_MS = 120_000;

/** Loads four deliveries and perhaps undoes the last, while the forwarder keeps Solr, Koha and a folder in step under faults. */
export async function playRound(seed: number, { solr, mongodb }: Servers, restartsSolr: boolean): Promise<Round> {
  const dice = diceFor(seed, 'sending');
  const folder = mkdtempSync(join(tmpdir(), `accession-chaos-send-${seed}-`));
  const database = mongodb && (await namespaceOn('mongodb', mongodb));
  const env: Record<string, string> = database ? { MONGO_URI: database.url, MONGO_DATABASE: database.namespace } : {};
  await fetch(`${solr.coreUrl}/update?commit=true`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{"delete":{"query":"*:*"}}',
  });
  const solrProxy = await startProxy(solr.coreUrl);
  const ils = await kohaSite(`deletes: ${dice.oneOf(['delete', 'suppress'])}\nperSecond: 200`, '1s');
  const sites = { koha: ils, solr: await solrSite(solrProxy.url), files: await folderSite(folder) };
  const [loading, sending] = makeDataFolders(folder, sites);
  const command = async (data: string, ...args: string[]): Promise<string> => {
    const { status, stdout, stderr } = await spawnApp('cli', [...args, '--data', data, '--json'], { env });
    if (status !== 0) throw new Error(`accession ${args.join(' ')} exited with ${status}: ${stdout}${stderr}`);
    return stdout;
  };

  const [hits, problems]: [string[], string[]] = [[], []];
  let log = '';
  let forwarder: RunningApp | undefined;
  const killForwarder = async (): Promise<void> => {
    if (forwarder?.running() === false) problems.push('the forwarder ended by itself');
    log += (await forwarder?.kill())?.stderr ?? '';
    forwarder = spawnApp('forwarder', ['--data', sending], { env });
  };
  try {
    await command(sending, 'send', ...Object.keys(sites));
    await killForwarder();
    const deliveries = drawDeliveries(diceFor(seed, 'deliveries'));
    const solrRestartsAt = restartsSolr ? dice.below(deliveries.length) : -1;
    let lastJob = '';
    for (const [index, { source, xml }] of deliveries.entries()) {
      const path = join(folder, `${index}.xml`);
      writeFileSync(path, xml);
      const loaded = command(loading, 'run', path, '--source', source);
      // The forwarder may begin before the command has exited.
      const targets = { koha: ils.koha, solr, solrProxy, killForwarder, loaded };
      const [printed, struck] = await Promise.all([loaded, strike(targets, dice, index === solrRestartsAt)]);
      lastJob = JSON.parse(printed).jobs[0].id;
      hits.push(...struck);
    }
    const undoes = dice.below(2) === 0;
    if (undoes) await command(loading, 'undo', lastJob);
    await command(loading, 'prune', '--before', '2999-01-01');

    const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: CATCH_UP_MS };
    const jobs = await openJobStore(readSettings(jobStoreSettings, [{ ...env, ACCESSION_DATA: loading }]), opening);
    const expected = deliveries.at(undoes ? -2 : -1)?.after ?? new Map();
    problems.push(...(await check(jobs, sites, ils.koha, expected).finally(() => jobs.close())));
  } catch (error) {
    problems.push((error as Error).message);
  }

  writeFileSync(join(folder, 'forwarder.log'), log + ((await forwarder?.kill())?.stderr ?? ''));
  await Promise.all([...Object.values(sites), solrProxy].map((one) => one.close()));
  if (problems.length === 0) rmSync(folder, { recursive: true });
  return { hits, problems, folder };
}

/** They share their stores, but only the second has destinations. So the commands that load send nothing. */
function makeDataFolders(folder: string, sites: Readonly<Record<string, Site>>): [loading: string, sending: string] {
  const [loading, sending] = [join(folder, 'loading'), join(folder, 'sending')];
  for (const [name, { yaml, secrets }] of Object.entries(sites)) {
    for (const [path, text] of Object.entries({ ...secrets, [`destinations/${name}.yaml`]: `${yaml}sources: all\n` })) {
      mkdirSync(dirname(join(sending, 'config', path)), { recursive: true });
      writeFileSync(join(sending, 'config', path), text);
    }
  }
  mkdirSync(join(loading, 'state'), { recursive: true });
  symlinkSync(join(loading, 'state'), join(sending, 'state'));
  return [loading, sending];
}

/** Waits until the forwarder has caught up by itself, and compares each destination and its receipts with the model. */
async function check(
  jobs: JobStore,
  sites: Readonly<Record<string, Site>>,
  koha: Koha,
  expected: ReadonlyMap<string, string>,
): Promise<string[]> {
  const head = await jobs.feed.head();
  const followers = await eventually(async () => {
    const states = [...(await listProgress(jobs))].map(([key, progress]) => ({ key, ...progress }));
    const hasCaughtUp = states.every(({ position, needsFinish }) => position === head && !needsFinish);
    if (!hasCaughtUp || koha.atOnce() > 0) throw new Error(`the feed is at ${head}, but ${JSON.stringify(states)}`);
    return states;
  }, CATCH_UP_MS);

  const problems: string[] = [];
  for (const [name, site] of Object.entries(sites)) {
    const held = (await site.held()).map(({ id, title }) => `${id}: ${title}`).sort();
    const wanted = [...expected].map(([id, title]) => `${id}: ${title}`).sort();
    if (!isDeepStrictEqual(held, wanted)) {
      const extra = held.filter((one, at) => !wanted.includes(one) || held[at - 1] === one);
      problems.push(`${name} lacks [${wanted.filter((one) => !held.includes(one))}] and has too many of [${extra}]`);
    }
    const { key = '' } = followers.find((one) => one.name === name) ?? {};
    const counts = await Promise.all(
      (['unknown', 'rejected', 'held'] as const).map((which) => jobs.receipts.count(key, which)),
    );
    if (!isDeepStrictEqual(counts, [0, 0, expected.size]))
      problems.push(`${name} has ${counts} unknown, rejected, held`);
    const receipts = await jobs.receipts.latest(key, [...expected.keys()]);
    for (const id of expected.keys()) {
      const { status, isHeld, remoteId } = receipts.get(id) ?? {};
      const isThere = name !== 'koha' || koha.biblios.records.get(Number(remoteId))?.includes(`001 ${id}`);
      if (status !== 'stored' || !isHeld || !isThere) problems.push(`the receipt of ${id} at ${name} does not agree`);
    }
  }
  return problems;
}
