import { expect, test } from 'vitest';
import { kohaSite } from './koha/koha-site.ts';
import { book, deletion, libraryWith, tale } from './library.ts';

async function start(prefer = '[a, b]') {
  const site = await kohaSite();
  const library = await libraryWith(site);
  library.configure(`sources: all\nprefer: ${prefer}`);
  return { ...library, koha: site.koha };
}

test('a title that changes its source between two sends is updated, and comes back to its suppressed record', async () => {
  const { load, send, held, koha } = await start();
  await load([tale(1, 'a')], 'a');
  await send();
  await load([deletion(1)], 'a');
  await load([tale(1, 'b')], 'b');
  expect(await send()).toMatchObject({ stored: 1, updated: 1 });
  await load([deletion(1)], 'b');
  await send({ allowDeletions: true });
  expect(await held()).toEqual([]);
  await load([tale(1, 'b')], 'b');
  await send();
  expect([await held(), koha.biblios.records.size]).toEqual([['a.1 Tale 1 copyB'], 1]);
});

test('a record whose id has stayed with its old title does not overwrite that title', async () => {
  const { load, send, held } = await start('[b]');
  await load([tale(1, 'a')], 'a');
  await send();
  await load([tale(1, 'b')], 'b');
  await send();
  await load([tale(2, 'a', 1)], 'a');
  expect(await send()).toMatchObject({ stored: 1, created: 1 });
  expect(await held()).toEqual(['a.1 Tale 1 copyB', 'a.1~title2 Tale 2 copyA']);
});

test('a record that a rule skips, or whose source is not listed, wins nothing; without prefer all are sent', async () => {
  const { load, send, held, configure } = await start();
  for (const source of ['a', 'b', 'c']) await load([tale(1, source)], source);
  const sentUnder = async (lines) => {
    configure(lines);
    expect(await send()).toMatchObject({ deleted: 0, error: null });
    return held();
  };
  expect(await sentUnder('sources: all\nprefer: [a, b]')).toEqual(['a.1 Tale 1 copyA']);
  expect(await sentUnder('sources: [c]\nprefer: [a, b]')).toEqual(['a.1 Tale 1 copyC']);
  const skip = 'rules: [{skip: no, if: {245$a: {matches: copyA}}}]';
  expect(await sentUnder(`sources: all\nprefer: [a, b]\n${skip}`)).toEqual(['a.1 Tale 1 copyB']);
  expect(await sentUnder('sources: all')).toEqual(['a.1 Tale 1 copyA', 'b.1 Tale 1 copyB', 'c.1 Tale 1 copyC']);
});

test("a print ISBN is no match, and a source's own two records of a title are both sent", async () => {
  const { load, send, held } = await start();
  await load([book(1, 'Tides', '020 __$a9780306406157'), tale(2, 'a'), tale(2, 'a', 3)], 'a');
  await load([book(1, 'Tides', '020 __$z9780306406157'), tale(2, 'b')], 'b');
  await send();
  expect(await held()).toEqual(['a.1 Tides', 'a.2 Tale 2 copyA', 'a.3 Tale 2 copyA', 'b.1 Tides']);
});

test('after any loads, changes of prefer, limits and failed writes to the job store, each title has its best record', async () => {
  const { load, send, held, configure, jobs, receipts } = await start();
  let state = 7;
  const below = (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
  let writesLeft = Number.POSITIVE_INFINITY;
  const setNotes = jobs.receipts.setNotes.bind(jobs.receipts);
  // As on MongoDB, where a crash may fall between two notes.
  jobs.receipts.setNotes = async (key, notes) => {
    for (const note of Object.entries(notes)) {
      if (!note[0].startsWith('link ') && writesLeft-- <= 0) throw new Error('killed');
      await setNotes(key, Object.fromEntries([note]));
    }
  };
  const shelves = { a: new Map(), b: new Map(), c: new Map() };
  let order = ['a', 'b', 'c'];
  for (let round = 0; round < 60; round++) {
    const [source, id, number] = [order[below(3)], below(3), 1 + below(4)];
    const shelf = shelves[source];
    const isDeletion = shelf.has(id) && below(3) === 0;
    await load([isDeletion ? deletion(id) : tale(number, source, id)], source);
    if (isDeletion) shelf.delete(id);
    else shelf.set(id, number);
    if (below(8) === 0) order = [...order.slice(1), order[0]];
    configure(`sources: all\nprefer: [${order}]`);
    if (below(2) === 0) {
      writesLeft = below(6);
      await send({ allowDeletions: true, limit: 1 + below(2) });
      writesLeft = Number.POSITIVE_INFINITY;
      continue;
    }
    expect(await send({ allowDeletions: true })).toMatchObject({ behind: 0, rejected: 0, error: null });
    const expected = [1, 2, 3, 4].flatMap((one) => {
      const best = order.find((name) => [...shelves[name].values()].includes(one));
      return [...(shelves[best]?.values() ?? [])]
        .filter((held) => held === one)
        .map(() => `Tale ${one} copy${best.toUpperCase()}`);
    });
    expect((await held()).map((line) => line.replace(/^\S+ /, '')).sort(), `round ${round}`).toEqual(expected);
    for (const name of order) for (const one of shelves[name].keys()) expect(await receipts(one, name)).not.toEqual([]);
  }
});
