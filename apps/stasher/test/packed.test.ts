import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { covers, EVERYTHING, hasSource } from '@accession/publishing';
import { openView } from '@accession/query-api';
import { temporaryFolder } from '@accession/testing';
import { afterEach, expect, test, vi } from 'vitest';
import { publish, readJson, textsIn, writtenBy } from './files.ts';
import { at, DAY, dyingAt, newLedger } from './ledger.ts';

afterEach(() => vi.useRealTimers());

const [PLAIN, PACKED] = [{ STASH_PLAIN_FILES: 'true' }, { STASH_PLAIN_FILES: 'false' }];
const NEXT = '2026-03-02';
const DOIS = ['10.1/A#b?', '10.1/a//b', '10.1/ü', '10.1/a', '10.1/a/sources/gpo', '10.1/sources/gpo', '10.1/a%2Fb'];

/** A ledger whose own API is packed, and which writes the same API as plain files into a second folder. */
async function packedBesidePlain(layer = {}) {
  const ledger = await newLedger({ ...PACKED, ...layer });
  const twin = temporaryFolder();
  const { query } = (await ledger.open()).adapters;
  const served = async (key) => {
    const file = await openView(query, key);
    if (!file) return undefined;
    const content = await text(file.read(0, file.bytes)).finally(() => file.close());
    expect(Buffer.byteLength(content)).toBe(file.bytes);
    return content;
  };
  const everKeys = new Set();
  async function stashPlain(moment) {
    await ledger.stash(moment, { ...PLAIN, ACCESSION_DATA: twin });
    const { 'scopes.json': _, ...files } = textsIn(join(twin, 'query'));
    for (const key of Object.keys(files)) everKeys.add(key);
    return files;
  }
  /** What is served under every key that the plain API has ever had. */
  async function allServed() {
    const files = {};
    for (const key of everKeys) files[key] = await served(key);
    return files;
  }
  async function expectSame(moment) {
    await ledger.stash(moment);
    const plain = await stashPlain(moment);
    expect(await allServed()).toEqual(plain);
  }
  const publishBoth = (yaml) => [ledger.data, twin].map((data) => publish(data, yaml));
  return { ...ledger, twin, query, served, stashPlain, allServed, expectSame, publishBoth };
}

test.each([{}, { URL_BASE: 'https://example.org/äpi' }])(
  'every view has the bytes of its plain file, as days grow, end and are narrowed, under %j',
  async (layer) => {
    const { commit, expectSame, publishBoth } = await packedBesidePlain(layer);
    const outcomes = [...DOIS.map((doi) => ({ doi })), { id: 'ä,\n"' }, { doi: '10.1/a', format: 'rdf', id: 'urn:a' }];
    for (const [moment, source] of [
      [at('10:00'), 'gpo'],
      [at('11:00'), 'a/b'],
      [at('10:00', NEXT), 'a/b'],
      [at('10:00', '2026-03-05'), 'gpo'],
      [at('10:00', '2026-03-03'), 'gpo'],
    ]) {
      await commit(moment, outcomes, { source });
      await expectSame(moment);
    }
    for (const yaml of ['sources: gpo', 'sources: all\nhide: [024]\nbase: https://example.org/a/', 'sources: all']) {
      publishBoth(yaml);
      await expectSame(at('10:00', '2026-03-06'));
    }
  },
);

test('views that span many blocks have the bytes of their plain files, also in any range', async () => {
  const { commit, expectSame, twin, query } = await packedBesidePlain();
  const outcomes = Array.from({ length: 500 }, (_, index) => ({ id: `ä${index}`, doi: `10.1/${index % 3}` }));
  for (const source of ['gpo', 'other', 'gpo']) await commit(at('10:00'), outcomes, { source });
  await expectSame(at('11:00'));

  for (const view of ['', 'sources/gpo/', 'works/10.1/1/']) {
    const key = `collected/${DAY}/${view}events.json`;
    const [plain, file] = [readFileSync(join(twin, 'query', key)), await openView(query, key)];
    for (let start = 0; start < plain.length; start += 49_999) {
      for (const end of [start + 1, Math.min(start + 140_000, plain.length)]) {
        expect((await buffer(file.read(start, end))).equals(plain.subarray(start, end))).toBe(true);
      }
    }
    await file.close();
  }
});

test('a view that has no events is not there', async () => {
  const { commit, stash, served } = await packedBesidePlain();
  await commit(at('10:00'), [{ doi: '10.1/a' }], { source: 'gpo' });
  await commit(at('10:00'), [{}], { source: 'other' });
  await stash(at('11:00'));
  for (const view of ['sources/none/', 'works/10.1/b/', 'works/10.1/', 'works/10.1/a/sources/other/', 'other/']) {
    expect(await served(`collected/${DAY}/${view}events.json`)).toBeUndefined();
  }
});

test("a source's view gets a new version when a later day gives it a next link", async () => {
  const { commit, stash, query } = await packedBesidePlain();
  const version = async () => {
    const file = await openView(query, `collected/${DAY}/sources/vendor/events.json`);
    return file.close().then(() => file.version);
  };
  await commit(at('10:00'), [{}]);
  await stash(at('11:00', NEXT));
  const before = await version();
  await commit(at('12:00', NEXT), [{}]);
  await stash(at('13:00', NEXT));
  expect(await version()).not.toBe(before);
});

test('a day is two files, and gzip reads the plain archive from its own', async () => {
  const { data, twin, commit, stash, stashPlain } = await packedBesidePlain();
  await commit(at('10:00'), Array(1500).fill({ doi: '10.1/a' }));
  expect((await writtenBy(data, () => stash(at('11:00')))).filter((name) => name.includes(DAY))).toEqual([
    `archive/collected/${DAY}/deposits.json.gz`,
    `query/collected/${DAY}/events.pack`,
  ]);
  expect(await writtenBy(data, () => stash(at('12:00')))).toEqual([]);
  await stashPlain(at('11:00'));
  const file = `archive/collected/${DAY}/deposits.json`;
  expect(execFileSync('gzip', ['-dc', join(data, `${file}.gz`)]).toString()).toBe(
    readFileSync(join(twin, file), 'utf8'),
  );
});

test('the index is counted again from the packs', async () => {
  const { data, commit, expectSame } = await packedBesidePlain();
  await commit(at('10:00'), [{}, {}]);
  await expectSame(at('11:00', NEXT));
  rmSync(join(data, 'query/index.json'));
  await expectSame(at('11:00', NEXT));
});

test('a damaged pack or archive is named', async () => {
  const { data, commit, stash, served } = await packedBesidePlain();
  await commit(at('10:00'), Array(100).fill({}));
  await stash(at('11:00', NEXT));
  const [pack, archive] = [`query/collected/${DAY}/events.pack`, `archive/collected/${DAY}/deposits.json.gz`];
  truncateSync(join(data, pack), 400);
  await expect(served(`collected/${DAY}/events.json`)).rejects.toThrow(join(data, pack));
  rmSync(join(data, pack));
  truncateSync(join(data, archive), 700);
  await expect(stash(at('11:00', NEXT))).rejects.toThrow(`${join(data, archive)} is damaged`);
  writeFileSync(join(data, archive), 'no gzip');
  await expect(stash(at('11:00', NEXT))).rejects.toThrow(`${join(data, archive)} is damaged`);
});

test.each([
  ['packs replace plain files', PLAIN, PACKED],
  ['plain files replace packs', PACKED, PLAIN],
  ['packs stay packs', PACKED, PACKED],
])('wherever a run dies while %s, no view is lost, and either setting then gives a whole API', async (_, from, to) => {
  const { data, commit, stash, stashPlain, allServed } = await packedBesidePlain();
  const [before, now] = [at('11:00', '2026-03-03'), at('11:00', '2026-03-04')];
  await commit(at('10:00'), [{ doi: '10.1/a' }]);
  await commit(at('10:00', '2026-03-03'), [{ doi: '10.1/b' }]);
  await stash(before, from);
  const earlier = Object.keys(await stashPlain(before));
  const saved = temporaryFolder();
  const copy = (source, target) =>
    ['archive', 'query'].map((name) => {
      rmSync(join(target, name), { recursive: true, force: true });
      return cpSync(join(source, name), join(target, name), { recursive: true });
    });
  copy(data, saved);
  await commit(at('12:00', '2026-03-03'), [{ doi: '10.1/c' }]);
  const expected = await stashPlain(now);

  let step = 0;
  for (let died = true; died; step++) {
    const then = step % 2 === 0 ? to : from;
    copy(saved, data);
    died = await stash(now, to, dyingAt(step)).then(
      () => false,
      (error) => expect(error.message).toBe('died') ?? true,
    );
    const meanwhile = await allServed();
    expect(earlier.filter((key) => meanwhile[key] === undefined)).toEqual([]);

    await stash(now, then);
    expect(await allServed()).toEqual(expected);
    const { 'scopes.json': _, ...files } = textsIn(join(data, 'query'));
    if (then === PLAIN) expect(files).toEqual(expected);
    else expect(Object.keys(files).filter((key) => /works|sources|outdated/.test(key))).toEqual([]);
  }
  expect(step).toBeGreaterThan(8);
});

test('wherever a run that narrows the packs dies, their scopes are true', async () => {
  const { data, commit, stash, served } = await packedBesidePlain();
  for (const source of ['gpo', 'licensed']) await commit(at('10:00'), [{ doi: '10.1/a' }], { source });
  let step = 0;
  for (let died = true; died; step++) {
    publish(data, 'sources: all');
    await stash(at('11:00', NEXT));
    publish(data, 'sources: gpo');
    died = await stash(at('11:00', NEXT), {}, dyingAt(step)).then(
      () => false,
      () => true,
    );
    const scope = readJson(data, 'query/scopes.json').days[DAY];
    const view = await served(`collected/${DAY}/works/10.1/a/events.json`);
    if (view.includes('licensed')) expect(hasSource(scope, 'licensed')).toBe(true);
    if (!died) expect([view.includes('licensed'), covers(scope, EVERYTHING)]).toEqual([false, false]);
  }
  expect(step).toBeGreaterThan(4);
});
