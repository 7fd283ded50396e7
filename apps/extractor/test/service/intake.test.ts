import { appendFileSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BadDelivery } from '@accession/archives';
import { silentLogger } from '@accession/logger';
import { eventually } from '@accession/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderLeases, leaseFile } from '../../src/deliveries/folder-leases.ts';
import { takeAll } from '../../src/deliveries/intake.ts';
import { watch } from '../../src/deliveries/watch.ts';
import { filesIn, folderWith } from './folders.ts';

/** An intake whose handler notes each file's text, and refuses the text "bad". */
function intakeOf(folder: string, whileHandling = (_path: string) => {}) {
  const stop = new AbortController();
  const handled: string[] = [];
  const results: string[] = [];
  const handle = async (path: string) => {
    const text = readFileSync(path, 'utf8');
    handled.push(text);
    await whileHandling(path);
    if (text === 'bad') throw new BadDelivery('it is bad');
    return { summary: '', someRejected: false };
  };
  const onResult = ({ kind, path }) => results.push(`${basename(path)} ${kind}`);
  const rest = { leaseSeconds: 3600, log: silentLogger, signal: stop.signal };
  return { paths: [folder], handle, onResult, ...rest, handled, results, stop };
}

/** Gives the delivery to an extractor on another machine. Its lease lasts until the returned function is called. */
async function leaseElsewhere(path: string) {
  await folderLeases.take(path, 'elsewhere-1', 3_600_000);
  return () => utimesSync(leaseFile(path, 'elsewhere-1'), 0, 0);
}

test('a bad delivery stays as it is, and the others go on', async () => {
  const folder = folderWith({ a: 'one', b: 'bad', c: 'three' });
  const intake = intakeOf(folder);
  await takeAll(intake);
  expect(intake.results).toEqual(['a done', 'b failed', 'c done']);
  expect(filesIn(folder)).toEqual(['a.done', 'b', 'c.done']);
});

test('an earlier delivery of the same name is kept', async () => {
  const folder = folderWith({ 'a.done': 'first', 'a.2.done': 'second', a: 'third' });
  await takeAll(intakeOf(folder));
  const texts = ['a.done', 'a.2.done', 'a.3.done'].map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(texts).toEqual(['first', 'second', 'third']);
});

test('a finished delivery is passed over even when it is named', async () => {
  const folder = folderWith({ 'a.done': 'first', b: 'second' });
  const intake = { ...intakeOf(folder), paths: [join(folder, 'a.done'), join(folder, 'b')] };
  await takeAll(intake);
  expect(intake.handled).toEqual(['second']);
});

test('a file that changed while it was read is not renamed', async () => {
  const folder = folderWith({ a: 'one' });
  const intake = intakeOf(folder, (path) => appendFileSync(path, ' more'));
  await takeAll(intake);
  expect([intake.results, filesIn(folder)]).toEqual([['a failed'], ['a']]);
});

test('a file whose name cannot take .done, or is not UTF-8, fails before it is handled', async () => {
  const folder = folderWith({ ['a'.repeat(253)]: 'one' });
  writeFileSync(Buffer.concat([Buffer.from(folder), Buffer.from('/\xe9', 'latin1')]), 'two');
  const intake = intakeOf(folder);
  await takeAll(intake);
  expect(intake.handled).toEqual([]);
  expect(intake.results).toEqual([`${'a'.repeat(253)} failed`, '\ufffd failed']);
});

test('four extractors on one folder take each delivery once', async () => {
  const names = Array.from({ length: 40 }, (_, index) => `${index}`);
  const folder = folderWith(Object.fromEntries(names.map((name) => [name, name])));
  const intakes = [1, 2, 3, 4].map(() => intakeOf(folder));
  await Promise.all(intakes.map(takeAll));
  expect(intakes.flatMap(({ handled }) => handled).sort()).toEqual(names.sort());
  expect(filesIn(folder)).toEqual(names.map((name) => `${name}.done`).sort());
});

test('a delivery whose extractor died on another machine is waited for and taken', async () => {
  const folder = folderWith({ a: 'one' });
  const runOut = await leaseElsewhere(join(folder, 'a'));
  const intake = { ...intakeOf(folder), sourceOf: vi.fn(() => 'source') };
  const taking = takeAll(intake);
  // The source is asked for at each try.
  await eventually(() => intake.sourceOf.mock.calls.length >= 2);
  expect(intake.handled).toEqual([]);
  runOut();
  await taking;
  expect(filesIn(folder)).toEqual(['a.done']);
});

test('a lease that has run out goes to one of those who want it, and its holder learns that', async () => {
  const path = join(folderWith({ a: 'one' }), 'a');
  await folderLeases.take(path, 'elsewhere-0', 30_000);
  expect(await folderLeases.take(path, 'elsewhere-1', 30_000)).toBeUndefined();
  for (let round = 0; round < 20; round++) {
    const [holder] = filesIn(leaseFile(path, ''));
    utimesSync(leaseFile(path, holder), 0, 0);
    const takers = [1, 2, 3, 4].map((taker) => folderLeases.take(path, `elsewhere-${round}-${taker}`, 30_000));
    expect((await Promise.all(takers)).filter(Boolean)).toHaveLength(1);
    expect(await folderLeases.renew(path, holder, 30_000)).toBe(false);
  }
});

const byFirstLetter = (path: string) => basename(path).slice(0, 1);

test('a delivery that another extractor has is not overtaken by a later one of its source', async () => {
  const folder = folderWith({ a1: 'older', a2: 'newer', b1: 'other' });
  const runOut = await leaseElsewhere(join(folder, 'a1'));
  const intake = { ...intakeOf(folder), sourceOf: byFirstLetter };
  const taking = takeAll(intake);
  await eventually(() => intake.results.includes('b1 done'));
  runOut();
  await taking;
  expect(intake.handled).toEqual(['other', 'older', 'newer']);
});

describe('watching', () => {
  function watching(
    folder: string,
    settleSeconds: number,
    whileHandling?: (path: string) => void,
    sourceOf = byFirstLetter,
  ) {
    const intake = { ...intakeOf(folder, whileHandling), sourceOf };
    const ended = watch(intake, settleSeconds);
    onTestFinished(() => {
      intake.stop.abort();
      return ended;
    });
    return intake;
  }

  test('a file that is still being uploaded is taken once, when whole', async () => {
    const folder = folderWith({ a: 'x' });
    let looks = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => looks * 600);
    onTestFinished(() => clock.mockRestore());
    // The watcher asks for the file's source at each look, and only that moves the clock. The file grows at every
    // second look, so the watcher also sees it unchanged, but never for a whole second.
    const { handled } = watching(folder, 1, undefined, (path) => {
      if ([1, 3, 5].includes(++looks)) appendFileSync(path, 'x');
      return 'source';
    });
    await eventually(() => expect(filesIn(folder)).toEqual(['a.done']));
    expect(handled).toEqual(['xxxx']);
  });

  test('an upload that stalled, was taken, and then went on is taken again', async () => {
    const folder = folderWith({ a: 'first half' });
    const { handled } = watching(folder, 0);
    await eventually(() => expect(filesIn(folder)).toEqual(['a.done']));
    appendFileSync(join(folder, 'a.done'), ', second half');
    await eventually(() => expect(handled).toEqual(['first half', 'first half, second half']));
  });

  test('a delivery that met a full disk is not overtaken by a later one of its source', async () => {
    const folder = folderWith({ a1: 'older', a2: 'newer', b1: 'other' });
    const { results } = watching(folder, 0, (path) => {
      if (readFileSync(path, 'utf8') === 'older') throw new Error('ENOSPC');
    });
    await eventually(() => results.includes('b1 done'));
    writeFileSync(join(folder, 'a1'), 'older, with room');
    await eventually(() => results.length === 3);
    expect(results).toEqual(['b1 done', 'a1 done', 'a2 done']);
  });

  test('a failed delivery is tried again only when it changes', async () => {
    const folder = folderWith({ a: 'bad' });
    const { results } = watching(folder, 0);
    await eventually(() => results.length === 1);
    folderWith({ b: 'two' }, folder);
    await eventually(() => results.includes('b done'));
    folderWith({ a: 'mended' }, folder);
    await eventually(() => results.includes('a done'));
    expect(results).toEqual(['a failed', 'b done', 'a done']);
  });
});
