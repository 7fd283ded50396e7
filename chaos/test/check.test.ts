import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '@accession/disk';
import { hasTool } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startRun } from '../src/faults/one-command.ts';
import { check } from '../src/round.ts';
import { CHUNK_SIZE, setScene } from '../src/scene.ts';

/** A round without faults, in which all but the last delivery are loaded. */
async function beforeLastDelivery() {
  const scene = await setScene(1);
  onTestFinished(() => scene.close());
  for (const job of scene.expected.slice(0, -1)) await startRun(scene, job);
  return { scene, last: scene.expected.at(-1) };
}

function dropChunk({ data }, store, table) {
  const database = new Database(join(data, 'state', `${store}.sqlite`));
  const newest = `SELECT number FROM ${table} ORDER BY number DESC LIMIT ${CHUNK_SIZE}`;
  expect(database.run(`DELETE FROM ${table} WHERE number IN (${newest})`)).toBe(CHUNK_SIZE);
  database.close();
}

describe.skipIf(!['bsdtar', 'rapper', 'yaz-marcdump'].every(hasTool))('the check fails', () => {
  test('when a chunk is dropped from the queue', async () => {
    const { scene, last } = await beforeLastDelivery();
    const { name, source } = last.delivery;
    mkdirSync(join(scene.folder, 'copy'));
    copyFileSync(join(scene.folder, name), join(scene.folder, 'copy', name));
    await scene.start('extractor', ['--records', '--source', source, 'copy']);
    dropChunk(scene, 'queue', 'messages');
    await scene.start('cli', ['run', '--source', source, name], { MESSAGE_WAIT_TIME: '0' });

    expect(await check(scene)).toContainEqual(expect.stringContaining(`the ledger of ${name} lacks ${CHUNK_SIZE}:`));
  });

  test("when a chunk is dropped from the catalogue behind the ledger's back, a dump is cut, or a file is left", async () => {
    const { scene, last } = await beforeLastDelivery();
    await startRun(scene, last);
    expect(await check(scene)).toEqual([]);

    dropChunk(scene, 'catalogue', 'records');
    const lacks = expect.stringContaining(`the catalogue of ${last.delivery.source} lacks ${CHUNK_SIZE}:`);
    expect(await check(scene)).toContainEqual(lacks);

    const { name, text } = scene.dumps.all().find((dump) => /\d\.csv$/.test(dump.name));
    writeFileSync(join(scene.data, 'exports', name), text.replace(/[^\n]+\n$/, ''));
    writeFileSync(join(scene.data, 'exports', '.left.part'), '');
    const problems = await check(scene);
    expect(problems).toContainEqual(expect.stringContaining(`${name} lacks 1:`));
    expect(problems).toContainEqual(expect.stringContaining('exports/.left.part'));
  });
});
