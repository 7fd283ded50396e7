// KILLS=100 gives the long version.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '@accession/testing';
import { expect, test } from 'vitest';
import { books, installation } from './accession.ts';

const KILLS = Number(process.env.KILLS ?? 8);
const RECORDS = 1500;
const SUBJECTS = 300;
const TURTLE = Array.from(
  { length: SUBJECTS },
  (_, n) => `<https://example.org/${n}> <https://example.org/p> [ <https://example.org/q> ${n} ] .\n`,
);

function withDeliveries() {
  const accession = installation({ CHUNK_SIZE: '100' });
  return { ...accession, files: [accession.write('a.mrc', books(RECORDS)), accession.write('b.ttl', TURTLE.join(''))] };
}

async function expectWhole({ run, json, events, data, files }, dumps) {
  const result = await run(...files);
  expect([result.status, result.dumps]).toEqual([0, dumps]);
  const { jobs } = await json('jobs');
  expect(jobs.map(({ counts }) => [counts.read, counts.created])).toEqual([
    [RECORDS, RECORDS],
    [SUBJECTS, SUBJECTS],
  ]);
  const { outcomes } = await json('outcomes', jobs[0].id);
  expect(outcomes.map(({ id }) => Number(id))).toEqual(Array.from({ length: RECORDS }, (_, index) => index + 1));
  expect([events().length, new Set(events().map(({ obj_id }) => obj_id)).size]).toEqual([
    RECORDS + SUBJECTS,
    RECORDS + SUBJECTS,
  ]);
  expect(readdirSync(data, { recursive: true }).filter((path) => path.endsWith('.part'))).toEqual([]);
}

test('after kill -9 at any moment, the same command gives the same catalogue, with one outcome and one event a record', {
  timeout: KILLS * 30_000,
}, async () => {
  const undisturbed = withDeliveries();
  const began = performance.now();
  const { dumps } = await undisturbed.run(...undisturbed.files);
  let duration = performance.now() - began;

  const random = seededRandom('crash');
  for (let hits = 0; hits < KILLS; ) {
    const accession = withDeliveries();
    const startedAt = performance.now();
    const running = accession.start('run', ...accession.files);
    // Each kill falls in a slice of the run's time of its own, so together they cover all of it.
    await Promise.race([running, sleep((duration * (hits + random(100) / 100)) / KILLS)]);
    const { signal, status, stderr } = await running.kill();
    if (signal !== 'SIGKILL') {
      // The run had ended, so this kill does not count. The slice is tried again, as part of a shorter time.
      expect(status, stderr).toBe(0);
      duration = Math.min(0.9 * duration, performance.now() - startedAt);
      continue;
    }
    hits++;
    await expectWhole(accession, dumps);
  }
});

test('three runs of the same deliveries at once load each record once', async () => {
  const accession = withDeliveries();
  const results = await Promise.all([1, 2, 3].map(() => accession.run(...accession.files)));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  await expectWhole(accession, results[0].dumps);
});
