import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkApi } from '../checks/api.ts';
import { readLedger } from '../checks/ledger.ts';
import { diceFor } from '../dice.ts';
import type { ExpectedJob } from '../input/model.ts';
import type { Scene } from '../scene.ts';
import { withJobStore } from '../stores/ledger.ts';
import { Crew, WATCH_SETTLE_MS } from './crew.ts';
import { freezeImporter } from './freeze.ts';
import { chooseFaults } from './service-faults.ts';

const MOMENT_WITHIN_MS = 1500;
const FINISH_WITHIN_MS = 120_000;

/** Hands deliveries to the running services, with faults after each batch, and lets the services finish by themselves. */
export async function serveUnderFaults(scene: Scene): Promise<void> {
  // A stasher that finds no ledger takes that for a wrong setting.
  await withJobStore(scene, async () => {});
  const crew = new Crew(scene);
  const until = async (what: string, isSo: () => boolean | Promise<boolean>): Promise<void> => {
    for (const deadline = Date.now() + FINISH_WITHIN_MS; !(await isSo()); await sleep(250)) {
      if (Date.now() > deadline) throw new Error(`waited ${FINISH_WITHIN_MS / 1000} s in vain until ${what}`);
      await crew.revive();
    }
  };

  await until('the services are up', () => crew.isUp);
  await Promise.all([deliverUnderFaults(scene, crew), freezeImporter(scene, crew)]);

  await withJobStore(scene, async (jobs) => {
    const ended = async (): Promise<number> =>
      (await jobs.list()).filter(({ state }) => state === 'DONE' || state === 'ERROR').length;
    await until('every job has ended', async () => (await ended()) >= scene.expected.length);
  });
  const loadedAt = new Date().toISOString();
  const ledger = await readLedger(scene);
  await until('there is a new export', () => latestExport(scene) > loadedAt);
  await until('the API agrees with the ledger', () => checkApi(scene, ledger).then(isEmpty, () => false));
  await until('the services are up', () => crew.isUp);
  await crew.stop();
}

async function deliverUnderFaults(scene: Scene, crew: Crew): Promise<void> {
  const dice = diceFor(scene.seed, 'services');
  const split = 1 + dice.below(scene.expected.length - 1);
  for (const batch of [scene.expected.slice(0, split), scene.expected.slice(split)]) {
    for (const job of batch) deliver(scene, job);
    await sleep(WATCH_SETTLE_MS);
    for (const fault of chooseFaults(scene, crew, dice)) {
      await scene.activity.reach(fault.moment, sleep(MOMENT_WITHIN_MS));
      await fault.strike();
      await crew.revive();
    }
  }
}

function deliver({ folder, data }: Scene, { delivery: { name, source } }: ExpectedJob): void {
  const path = join(data, 'inbox', source, name);
  mkdirSync(join(data, 'inbox', source), { recursive: true });
  copyFileSync(join(folder, name), `${path}.part`);
  renameSync(`${path}.part`, path);
}

function latestExport({ data }: Scene): string {
  const path = join(data, 'exports', 'catalogue-latest.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).created : '';
}

function isEmpty(problems: readonly string[]): boolean {
  return problems.length === 0;
}
