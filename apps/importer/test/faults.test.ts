// KILLS=50 gives the long version.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, hasServer, runApp, seededRandom, startRecordLoadApi, startServer } from '@accession/testing';
import { actAsMelinda, recordMessages, titleOf } from '@accession/testing/melinda';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { embedded, marc } from './embedded.ts';

const KILLS = Number(process.env.KILLS ?? 3);
const CHUNK = 5;
const RECORDS = 60;
const PATIENCE_MS = 180_000;

const holdsWriteLock = (pid) => readFileSync('/proc/locks', 'utf8').includes(`WRITE ${pid} `);

describe.skipIf(!hasServer('mongodb') || !hasServer('rabbitmq'))(
  'under faults',
  { timeout: 300_000 + KILLS * 30_000 },
  () => {
    let mongo;
    let rabbit;
    let melinda;
    beforeAll(async () => {
      [mongo, rabbit] = await Promise.all([startServer('mongodb'), startServer('rabbitmq')]);
      melinda = actAsMelinda(mongo, rabbit);
    });
    afterAll(async () => {
      await melinda.close();
      await Promise.all([mongo.stop(), rabbit.stop()]);
    });

    const unfinished = () =>
      melinda.database.collection('bulk').countDocuments({ queueItemState: { $nin: ['DONE', 'ERROR'] } });

    /** Melinda's jobs, into the stand-in. The check goes by what that has seen, and by the job's own fields. */
    async function intoAleph(part) {
      const api = await startRecordLoadApi();
      onTestFinished(() => api.close());
      const ids = [];
      return {
        env: { ...melinda.env, ...api.env },
        progress: () => api.requests.length,
        submit: async () => ids.push(await melinda.submit('bulk', { [part]: recordMessages(RECORDS) })),
        // A request in the stand-in's hands has been sent, so its importer is outside the window.
        whenSafeToFreeze: (freeze) =>
          new Promise((frozen) => {
            api.fault = async ({ method, query }) => {
              if (method !== 'POST') return;
              api.fault = () => undefined;
              frozen(await freeze(`part:${part}.${query.correlationId}`));
            };
          }),
        async check(faults) {
          let unknown = 0;
          for (const id of ids) {
            const { queueItemState, errorMessage, records } = await melinda.job(id);
            expect([queueItemState, errorMessage]).toEqual(['DONE', '']);
            expect(records.map(({ recordMetadata }) => recordMetadata.blobSequence)).toEqual(
              Array.from({ length: RECORDS }, (_, index) => index + 1),
            );
            for (const { recordMetadata, databaseId, detailedRecordStatus } of records) {
              const loads = api.loaded.filter(
                ({ job, text }) => job === id && text.endsWith(titleOf(recordMetadata.blobSequence)),
              );
              if (part === 'CREATE') expect(loads.length).toBeLessThanOrEqual(1);
              if (detailedRecordStatus === 'UNKNOWN') unknown += 1;
              else expect([detailedRecordStatus, databaseId]).toEqual([`${part}D`, loads[0]?.id]);
            }
            const logs = await melinda.database.collection('logs').find({ correlationId: id }).toArray();
            expect(logs.reduce((sum, { recordAmount }) => sum + recordAmount, 0)).toBe(
              records.filter(({ detailedRecordStatus }) => detailedRecordStatus !== 'UNKNOWN').length,
            );
          }
          expect(unknown).toBeLessThanOrEqual(part === 'CREATE' ? faults * CHUNK : 0);
          expect(api.violations).toEqual([]);
          return `${ids.length * RECORDS} records, ${faults} faults, ${unknown / CHUNK} chunks unknown`;
        },
      };
    }

    /** Our own jobs, each for a source of its own, into a catalogue that the importers share. */
    async function intoCatalogue() {
      // A job store takes no second catalogue.
      await melinda.database.dropDatabase();
      const stores = await embedded(melinda.env);
      const books = Array.from({ length: RECORDS }, (_, index) => marc(String(index), `Book ${index}`));
      const jobs = [];
      return {
        env: { ...melinda.env, TARGET: 'catalogue', ACCESSION_DATA: stores.settings.ACCESSION_DATA },
        progress: async () => (await stores.catalogue.count()) / CHUNK,
        submit: async () => jobs.push(await stores.enqueue(books, { source: `source-${jobs.length}` })),
        whenSafeToFreeze: (freeze) => eventually(() => freeze(/^source:/)),
        async check(faults) {
          for (const job of jobs) {
            expect(await stores.jobs.get(job.id)).toMatchObject({
              state: 'DONE',
              counts: { read: RECORDS, created: RECORDS },
            });
            expect((await stores.outcomes(job)).map(({ id }) => id)).toEqual(books.map(({ id }) => id));
          }
          expect(await stores.catalogue.count()).toBe(jobs.length * RECORDS);
          return `${jobs.length * RECORDS} records, ${faults} faults`;
        },
      };
    }

    function crew(scene, size) {
      const random = seededRandom(expect.getState().currentTestName);
      const start = () =>
        runApp('importer', [], {
          env: { ...scene.env, CHUNK_SIZE: String(CHUNK), LEASE_SECONDS: '6', LOG_LEVEL: 'warn' },
        });
      const importers = Array.from({ length: size }, start);
      const supply = async () => {
        for (let open = await unfinished(); open < size + 1; open++) await scene.submit();
      };
      const midway = async () => {
        const mark = (await scene.progress()) + 1 + random(8);
        await eventually(
          async () => (await scene.progress()) >= mark || (await supply().then(() => false)),
          PATIENCE_MS,
        );
        await sleep(random(30));
      };
      return {
        midway,
        async kill(times) {
          for (let kill = 0; kill < times; kill++) {
            await midway();
            const index = random(size);
            await importers[index].kill();
            importers[index] = start();
          }
        },
        async freezePastLease() {
          const leases = melinda.database.collection('leases');
          await supply();
          const { frozen, lease } = await scene.whenSafeToFreeze(async (name) => {
            // Killed importers leave leases behind on work that is done.
            for (const lease of await leases.find({ name, holder: { $exists: true } }).toArray()) {
              const frozen = importers.find(({ pid }) => lease.holder.split('-')[1] === String(pid));
              frozen?.signal('SIGSTOP');
              if (frozen) return { frozen, lease };
            }
            return supply().then(() => false);
          });
          const isTaken = async () => (await leases.findOne({ _id: lease._id }))?.holder !== lease.holder;
          // Nobody wants the lease of a job that has just ended, and nobody can load past the catalogue's lock.
          const isInVain = async () => (await unfinished()) === 0 || holdsWriteLock(frozen.pid);
          await eventually(async () => (await isInVain()) || isTaken(), PATIENCE_MS);
          const othersGoOn = (await isTaken()) && !holdsWriteLock(frozen.pid);
          if (othersGoOn) await midway();
          frozen.signal('SIGCONT');
          if (!othersGoOn) await midway().then(() => this.freezePastLease());
        },
        async finish() {
          await eventually(async () => (await unfinished()) === 0, PATIENCE_MS);
          expect(importers.filter((importer) => !importer.running()).map((importer) => importer.stderr())).toEqual([]);
        },
      };
    }

    const SCENES = [
      ['CREATE', () => intoAleph('CREATE')],
      ['UPDATE', () => intoAleph('UPDATE')],
      ['the catalogue', intoCatalogue],
    ];

    test.for(SCENES)('%s: one importer, killed again and again', async ([, setScene], { annotate }) => {
      const scene = await setScene();
      const importer = crew(scene, 1);
      await importer.kill(KILLS);
      await importer.finish();
      await annotate(await scene.check(KILLS));
    });

    const LONG = process.env.KILLS !== undefined;
    test.for(SCENES)(
      '%s: three importers, killed, frozen and cut off from their servers',
      async ([name, setScene], { annotate }) => {
        const scene = await setScene();
        const importers = crew(scene, 3);
        await importers.kill(KILLS);
        await importers.freezePastLease();
        // A restart is slow, so the short version has it only where it could do most harm.
        const restarted = LONG || name === 'CREATE' ? [rabbit, mongo] : [];
        for (const server of restarted) {
          await importers.midway();
          await server.restart();
        }
        await importers.finish();
        // A lease can run out while MongoDB is away, for each of the three.
        await annotate(await scene.check(KILLS + 1 + (restarted.length > 0 ? 3 : 0)));
      },
    );
  },
);
