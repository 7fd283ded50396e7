import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '@accession/disk';
import { eventually, hasTool } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startFollower } from '../src/faults/following.ts';
import { startRun } from '../src/faults/one-command.ts';
import { openCopy } from '../src/follower/copy.ts';
import { check } from '../src/round.ts';
import { CHUNK_SIZE, setScene } from '../src/scene.ts';

/** A round without faults, in which all but the last delivery are loaded. */
async function beforeLastDelivery() {
  const scene = await setScene(1);
  onTestFinished(() => scene.close());
  for (const job of scene.expected.slice(0, -1)) await startRun(scene, job);
  return { scene, last: scene.expected.at(-1) };
}

function dropChunkOfCatalogue({ data }) {
  const database = new Database(join(data, 'state', 'catalogue.sqlite'));
  const newest = `SELECT number FROM records ORDER BY number DESC LIMIT ${CHUNK_SIZE}`;
  expect(database.run(`DELETE FROM records WHERE number IN (${newest})`)).toBe(CHUNK_SIZE);
  database.close();
}

describe.skipIf(!['bsdtar', 'rapper', 'yaz-marcdump'].every(hasTool))('the check fails', () => {
  test('when a chunk is dropped from the queue', async () => {
    const { scene, last } = await beforeLastDelivery();
    const { name, source } = last.delivery;
    mkdirSync(join(scene.folder, 'copy'));
    copyFileSync(join(scene.folder, name), join(scene.folder, 'copy', name));
    await scene.start('extractor', ['--records', '--source', source, 'copy']);
    const queue = new Database(join(scene.data, 'state', 'queue.sqlite'));
    expect(queue.run('UPDATE queues SET acknowledged = ?', CHUNK_SIZE)).toBe(1);
    queue.close();
    await scene.start('cli', ['run', '--source', source, name], { MESSAGE_WAIT_TIME: '0' });

    expect(await check(scene)).toContainEqual(expect.stringContaining(`the ledger of ${name} lacks ${CHUNK_SIZE}:`));
  });

  test("when a chunk is dropped from the catalogue behind the ledger's back, a dump is cut, or a file is left", async () => {
    const { scene, last } = await beforeLastDelivery();
    await startRun(scene, last);
    await startFollower(scene);
    expect(await check(scene)).toEqual([]);

    dropChunkOfCatalogue(scene);
    const lacks = expect.stringContaining(`the catalogue of ${last.delivery.source} lacks ${CHUNK_SIZE}:`);
    expect(await check(scene)).toEqual(
      expect.arrayContaining([lacks, expect.stringContaining('accession check ended with 1')]),
    );

    const { name, text } = scene.dumps.all().find((dump) => /\d\.csv$/.test(dump.name));
    writeFileSync(join(scene.data, 'exports', name), text.replace(/[^\n]+\n$/, ''));
    writeFileSync(join(scene.data, 'exports', '.left.part'), '');
    const problems = await check(scene);
    expect(problems).toContainEqual(expect.stringContaining(`${name} lacks 1:`));
    expect(problems).toContainEqual(expect.stringContaining('exports/.left.part'));
  });

  test('when the follower misses a change, or gets another at the same position', async () => {
    const { scene, last } = await beforeLastDelivery();
    const following = startFollower(scene);
    const copy = openCopy(scene.folder);
    onTestFinished(() => copy.close());
    await eventually(() => copy.get('SELECT position FROM starts') !== undefined);
    await Promise.all([startRun(scene, last), following]);
    expect(await check(scene)).toEqual([]);

    copy.exec(`
      DELETE FROM records WHERE rowid = (SELECT max(rowid) FROM records);
      DELETE FROM changes WHERE rowid = 2;
      INSERT INTO changes SELECT position, json_set(change, '$.id', 'other') FROM changes WHERE rowid = 1`);
    expect(await check(scene)).toEqual([
      expect.stringContaining("the follower's log lacks 1:"),
      expect.stringContaining("the follower's log should not have 1:"),
      expect.stringContaining("the follower's copy lacks 1:"),
    ]);
  });

  test('when a dump holds half a job, or the latest names were of two sets after a kill', async () => {
    const { scene, last } = await beforeLastDelivery();
    const path = (name) => join(scene.data, 'exports', name);
    const csvDumps = () => scene.dumps.all().filter(({ name }) => /\d\.csv$/.test(name));
    const before = csvDumps().at(-1);
    await startRun(scene, last);
    await startFollower(scene);
    const after = csvDumps().at(-1);

    // By its name and age it was written while the last job loaded, so each of its records alone is in a right version.
    const rows = ({ text }, ofRdf) => text.split(/(?<=\n)/).filter((row) => row.includes(',rdf,') === ofRdf);
    writeFileSync(path(before.name), [...rows(before, false), ...rows(after, true)].join(''));
    const problems = await check(scene);
    expect(problems).not.toEqual([]);
    for (const problem of problems) expect(problem).toContain(before.name);

    rmSync(path('catalogue-latest.csv'));
    writeFileSync(path('catalogue-latest.csv'), before.text);
    await startRun(scene, last).kill();
    writeFileSync(path('catalogue-latest.csv'), after.text);
    expect(await check(scene)).toContainEqual(expect.stringMatching(/^the latest set of \S+ lacks 1:/));
  });
});
