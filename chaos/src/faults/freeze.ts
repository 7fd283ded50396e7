import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Database } from '@accession/disk';
import { isFinished, type JobStore } from '@accession/jobs';
import { diceFor } from '../dice.ts';
import type { Scene } from '../scene.ts';
import { withJobStore } from '../stores/ledger.ts';
import { type Crew, LEASE_MS } from './crew.ts';

const LOOK_MS = 5;
const FIND_WITHIN_MS = 15_000;
const LOCK_WAIT_MS = 100;

/** Stops an importer in the middle of a job, and wakes it when its lease has run out. Other faults go on meanwhile. */
export async function freezeImporter(scene: Scene, crew: Crew): Promise<void> {
  const dice = diceFor(scene.seed, 'freeze');
  const [chunks, leases] = [dice.below(5), dice.oneOf([1.25, 1.25, 3, 0])];
  if (leases === 0) return;
  await withJobStore(scene, async (jobs) => {
    for (const deadline = Date.now() + FIND_WITHIN_MS; Date.now() < deadline; await sleep(LOOK_MS)) {
      const pids = await pidsAtWork(jobs, chunks);
      const importer = crew.processes.find(({ pid }) => pids.includes(pid));
      if (!importer) {
        if (await areAllLoaded(scene, jobs)) return;
        continue;
      }
      crew.freeze(importer);
      try {
        if (isWriteLocked(scene) || !(await pidsAtWork(jobs, chunks)).includes(importer.pid)) continue;
        const wakeAt = Date.now() + leases * LEASE_MS;
        await sleep(1.25 * LEASE_MS);
        while (Date.now() < wakeAt && !(await areAllLoaded(scene, jobs))) await sleep(100);
        scene.hit('freeze of importer');
        return;
      } finally {
        crew.wake();
      }
    }
  });
}

/** The processes that hold a job of which so many chunks are committed. */
async function pidsAtWork(jobs: JobStore, chunks: number): Promise<number[]> {
  const parts = (await jobs.list({ unfinished: true })).flatMap((job) => Object.values(job.parts));
  const loading = parts.filter((part) => part.state === 'IMPORTING' && part.chunks >= chunks);
  return loading.map(({ holder }) => Number(holder?.split('-').at(-2)));
}

async function areAllLoaded({ expected }: Scene, jobs: JobStore): Promise<boolean> {
  return (await jobs.list()).filter(isFinished).length >= expected.length;
}

/** A process that is frozen with a write lock stops all the others, so nobody could overtake it. */
function isWriteLocked({ data, stores }: Scene): boolean {
  if (stores.links.length > 0) return false;
  return ['queue', 'jobs', 'catalogue'].some((store) => {
    const database = new Database(join(data, 'state', `${store}.sqlite`));
    try {
      database.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; BEGIN IMMEDIATE; ROLLBACK`);
      return false;
    } catch {
      return true;
    } finally {
      database.close();
    }
  });
}
