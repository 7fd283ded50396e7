import { appendFileSync, cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type RunningApp, spawnApp, spawnNode } from '@accession/testing/standalone';
import { diceFor } from './dice.ts';
import { Disk } from './faults/disk.ts';
import { Activity } from './faults/moments.ts';
import { FOLLOWER } from './follower/copy.ts';
import { makeDeliveries } from './input/deliveries.ts';
import { type ExpectedJob, expectedJobs } from './input/model.ts';
import { pack } from './input/pack.ts';
import { PublishedDumps } from './published-dumps.ts';
import { distributedStores, type Servers } from './stores/distributed.ts';
import { embeddedStores } from './stores/embedded.ts';
import type { Environment, Stores } from './stores/stores.ts';

export const CHUNK_SIZE = 10;

const FOLLOWER_PROGRAM = [
  '--import',
  createRequire(import.meta.url).resolve('tsx'),
  fileURLToPath(new URL('follower/main.ts', import.meta.url)),
];

/** All that one round works with. */
export interface Scene {
  readonly seed: number;
  /** Holds the deliveries, the log and the follower's copy. */
  readonly folder: string;
  readonly data: string;
  readonly expected: readonly ExpectedJob[];
  readonly disk: Disk;
  readonly activity: Activity;
  readonly stores: Stores;
  readonly dumps: PublishedDumps;
  /** The kind of each fault that hit. */
  readonly hits: string[];
  hit(kind: string): void;
  /** Starts one of the built apps, or the follower. */
  start(app: string, args: readonly string[], env?: Environment): RunningApp;
  /** With `keep`, the folder stays, with a copy of the data folder. */
  close(keep?: boolean): Promise<void>;
}

export async function setScene(seed: number, servers?: Servers): Promise<Scene> {
  const folder = mkdtempSync(join(tmpdir(), `accession-chaos-${seed}-`));
  const deliveries = makeDeliveries(seed);
  for (const delivery of deliveries) pack(delivery, folder);

  const disk = new Disk(join(folder, 'disk'), diceFor(seed, 'disk').below(3) > 0);
  const data = join(folder, 'disk', 'data');
  mkdirSync(data);
  const activity = new Activity();
  for (const place of ['exports', 'rejects'] as const) activity.watch(place, join(data, place));
  activity.watch('follower', join(folder, FOLLOWER));
  const stores = servers ? await distributedStores(servers, activity) : embeddedStores(data, activity);
  const dumps = new PublishedDumps(join(data, 'exports'));

  const hits: string[] = [];
  const started: RunningApp[] = [];
  const log = (text: string): void => appendFileSync(join(folder, 'log'), `${new Date().toISOString()} ${text}\n`);
  return {
    ...{ seed, folder, data, expected: expectedJobs(deliveries), disk, activity, stores, dumps, hits },
    hit(kind) {
      hits.push(kind);
      log(`fault: ${kind}`);
    },
    start(app, args, env) {
      const all = { ACCESSION_DATA: data, CHUNK_SIZE: String(CHUNK_SIZE), ...stores.env, ...env };
      const options = { cwd: folder, env: all };
      const running =
        app === FOLLOWER ? spawnNode([...FOLLOWER_PROGRAM, ...args], options) : spawnApp(app, args, options);
      started.push(running);
      void running.then(({ status, signal, stderr }) => {
        if (signal === 'SIGKILL') dumps.lookAtLatest();
        log(`${app} ${args.join(' ')}: ${signal ?? status}\n${stderr}`);
      });
      return running;
    },
    async close(keep = false) {
      await Promise.all(started.map((running) => running.kill()));
      activity.close();
      dumps.close();
      await stores.close();
      if (keep) cpSync(data, join(folder, 'data'), { recursive: true });
      await disk.close();
      rmSync(keep ? join(folder, 'disk') : folder, { recursive: true });
    },
  };
}
