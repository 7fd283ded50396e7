import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { publish, readJson, textsIn, viewsOf } from './files.ts';
import { at, DAY, newLedger } from './ledger.ts';

afterEach(() => vi.useRealTimers());

/** Follows every link from the index, as a browser would, and expects to reach each file and nothing else. */
function crawl(data, root = 'http://localhost:8080/') {
  const { 'scopes.json': _, '.accession-format': __, ...files } = textsIn(join(data, 'query'));
  const found = new Set([`${root}index.json`]);
  const keyOf = (address) => decodeURIComponent(address.replace(root, ''));
  for (const address of found) {
    expect(Object.keys(files)).toContain(keyOf(address));
    JSON.parse(files[keyOf(address)], (name, value) => {
      const isLink = /url$|^(index|day|previous|next)$/.test(name) && value?.endsWith('.json');
      if (isLink) found.add(new URL(value, address).href);
      return value;
    });
  }
  expect([...found].map(keyOf).sort()).toEqual(Object.keys(files).sort());
}

test.each([
  ['http://localhost:8080/', '', {}],
  ['https://example.org/a%20library/', 'base: https://example.org/a library', {}],
  ['https://api.example.org/v1/', 'base: https://example.org/', { URL_BASE: 'https://api.example.org/v1' }],
])('links alone lead from the index at %s to every view, as days are added and emptied', async (root, base, layer) => {
  const { data, commit, stash } = await newLedger(layer);
  publish(data, `sources: all\n${base}`);
  for (const [day, source] of [
    [DAY, 'gpo'],
    ['2026-03-02', 'a/b'],
    ['2026-03-04', 'gpo'],
    ['2026-02-27', 'gpo'],
  ]) {
    await commit(at('10:00', day), [{ doi: '10.1/A#b?' }, { doi: '10.1/a//b' }, {}], { source });
    await stash(at('11:00', day));
    crawl(data, root);
  }
  publish(data, `sources: gpo\n${base}`);
  await stash(at('11:00', '2026-03-05'));
  crawl(data, root);
  expect(viewsOf(data, '2026-03-02')).toEqual({ '': [] });
});

test("a day links to the days beside it, and a source's view to the nearest days with that source", async () => {
  const { data, commit, stash } = await newLedger();
  const links = (day, view = '') => {
    const { previous, next } = readJson(data, `query/collected/${day}/${view}events.json`);
    return [previous, next];
  };
  await commit(at('10:00'), [{}]);
  await stash(at('11:00', '2026-03-02'));
  expect(links(DAY)).toEqual([null, '/collected/2026-03-02/events.json']);
  expect(links(DAY, 'sources/vendor/')).toEqual([null, null]);

  await commit(at('10:00', '2026-03-05'), [{}]);
  await stash(at('11:00', '2026-03-05'));
  expect(links('2026-03-05')).toEqual(['/collected/2026-03-04/events.json', null]);
  expect(links(DAY, 'sources/vendor/')).toEqual([null, '/collected/2026-03-05/sources/vendor/events.json']);
  expect(links('2026-03-05', 'sources/vendor/')).toEqual([`/collected/${DAY}/sources/vendor/events.json`, null]);
});

test('a view of many pieces keeps its events when its links are corrected', async () => {
  const { data, commit, stash } = await newLedger();
  const ids = await commit(at('10:00'), Array(1500).fill({}));
  await stash(at('11:00'));
  await commit(at('10:00', '2026-03-02'), [{}]);
  await stash(at('11:00', '2026-03-02'));
  expect(viewsOf(data, DAY)).toEqual({ '': ids, 'sources/vendor/': ids });
});

test('an event links to its record under base', async () => {
  const { data, commit, stash } = await newLedger();
  publish(data, 'sources: all\nbase: https://example.org/library/');
  await commit(at('10:00'), [{ id: 'a/b c', doi: '10.1/a' }]);
  await stash(at('11:00'));
  const [{ record }] = readJson(data, `query/collected/${DAY}/events.json`).events;
  expect(record).toMatchObject({ id: 'a/b c', url: 'https://example.org/library/records/vendor/a%2Fb%20c' });
});

test('a final day that was archived without its records gains them, and keeps all else', async () => {
  const { data, commit, stash, stashed, open } = await newLedger();
  await commit(at('10:00'), [{ doi: '10.1/a' }, {}]);
  await stash(at('11:00', '2026-03-02'));
  const expected = stashed();

  const path = join(data, `archive/collected/${DAY}/deposits.json`);
  writeFileSync(path, readFileSync(path, 'utf8').replace(/,"record":\{.*?\}|,"names-records":true/g, ''));
  expect(stashed()).not.toEqual(expected);
  await (await open()).adapters.jobs.facts.remove(`follower stasher for ${join(data, 'archive')}`);
  await stash(at('12:00', '2026-03-02'));
  expect(stashed()).toEqual(expected);
});
