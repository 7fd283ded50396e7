import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { UsageError } from '@accession/config';
import { createLogger } from '@accession/logger';
import { temporaryFolder } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { AnswerReader } from '../../src/harvest/answer.ts';
import { harvest } from '../../src/harvest/index.ts';
import { HttpClient } from '../../src/http-client.ts';
import { error, marc, RDF, rdf, startProvider, token } from './stand-in.ts';

const LAST_TOKEN = /<resumptionToken[^>]*\/>/;
const ANY_TOKEN = /<resumptionToken.*(?=<\/ListRecords>)/s;
const ALL = ['1', '2', '3', '4', '5'];

/** A deleted record's id has a minus before it. */
async function harvestOf({ url }, given = {}) {
  const [folder, { signal }, warnings] = [temporaryFolder(), new AbortController(), []];
  const log = createLogger('test', { level: 'warn', output: { write: (line) => warnings.push(JSON.parse(line).msg) } });
  const http = new HttpClient({ url, timeoutMs: 10_000, signal });
  const request = { url, folder, http, log, signal, mostBytes: 1e9, retryMs: 0, onProgress() {} };
  const result = await harvest({ ...request, ...given });
  const text = result.files.map((name) => readFileSync(join(folder, name), 'utf8')).join('');
  const ids = [...text.matchAll(/(deleted")?><identifier>oai:example.org:(\d+)/g)].map(
    ([, gone, id]) => (gone ? '-' : '') + id,
  );
  return { ...result, text, ids, warnings, folder };
}

describe('a provider that keeps the rules', () => {
  test('gives all, and then what has changed since an hour before the first page', async () => {
    const provider = await startProvider();
    provider.answer = ({ page }) => {
      provider.now = `2026-03-10T${11 + page}:00:00Z`;
    };
    const first = await harvestOf(provider, { set: 'a:b' });
    expect(first).toMatchObject({ ids: ALL, isWhole: true, warnings: [] });
    expect(provider.lists[0]).toEqual({ verb: 'ListRecords', metadataPrefix: 'mx', set: 'a:b' });
    expect(provider.lists[1]).toEqual({
      verb: 'ListRecords',
      resumptionToken: '{"offset":2,"from":"","signs":"&a=b +/%41#"}',
    });

    provider.put(2, marc(2, 'Book 2, revised'));
    provider.delete(4);
    const second = await harvestOf(provider, { bookmark: first.bookmark, isComplete: true });
    expect(second).toMatchObject({ ids: ['2', '-4'], isWhole: false });
    expect(provider.lists.at(-1).from).toBe('2026-03-10T11:00:00Z');
  });

  test('records that only the overlap brings again are no delivery, unless one has changed under its datestamp', async () => {
    const provider = await startProvider(0);
    provider.put(1, marc(1));
    const { bookmark } = await harvestOf(provider);
    expect((await harvestOf(provider, { bookmark })).files).toEqual([]);
    provider.put(1, marc(1, 'Book I'));
    expect((await harvestOf(provider, { bookmark })).ids).toEqual(['1']);
  });

  test('one that knows only days is asked from the day before', async () => {
    const provider = await startProvider(1, { granularity: 'YYYY-MM-DD' });
    const { bookmark } = await harvestOf(provider);
    expect((await harvestOf(provider, { bookmark })).files).toEqual([]);
    expect(provider.lists.at(-1).from).toBe('2026-03-09');
  });

  test('an empty one is never whole', async () => {
    expect(await harvestOf(await startProvider(0), { isComplete: true, set: 'ebook' })).toMatchObject({
      files: [],
      isWhole: false,
      warnings: [expect.stringContaining('has no records in the set "ebook"')],
    });
  });

  test('RDF is taken where there is no MARC, and Dublin Core is refused', async () => {
    const provider = await startProvider(1, { formats: { oai_dc: 'dc', lod: RDF }, metadata: rdf });
    await harvestOf(provider);
    expect(provider.lists[0].metadataPrefix).toBe('lod');
    provider.formats = { oai_dc: 'dc', mods: 'mods' };
    await expect(harvestOf(provider)).rejects.toThrow('offers "oai_dc, mods": expected MARCXML or RDF');
    provider.put(1, '<oai_dc:dc><dc:title>A book</dc:title></oai_dc:dc>');
    await expect(harvestOf(provider, { prefix: 'oai_dc' })).rejects.toThrow('gives its records as <dc>');
  });

  test('an address from a browser keeps its key, set and prefix, and no message shows the key', async () => {
    const provider = await startProvider();
    provider.answer = ({ page }) => page === 2 && error('badResumptionToken');
    const url = `${provider.url}?key=SECRET&verb=ListIdentifiers&set=maps&metadataPrefix=m`;
    await expect(harvestOf({ url })).rejects.toThrow(/^(?!.*SECRET).*badResumptionToken/);
    expect(provider.lists[0]).toEqual({ key: 'SECRET', verb: 'ListRecords', set: 'maps', metadataPrefix: 'm' });
    expect(Object.keys(provider.lists[1])).toEqual(['key', 'verb', 'resumptionToken']);
  });

  test('a harvest stops at the limit on deliveries', async () => {
    await expect(harvestOf(await startProvider(50), { mostBytes: 3072 })).rejects.toThrow('more than 3 KiB');
  });

  test('an answer is read the same in pieces of one byte, and with prefixes', () => {
    const reader = new AnswerReader();
    const xml = `Warning: PHP<br /><o:OAI-PMH><o:ListRecords><o:record><o:metadata>${marc(1, '<![CDATA[</o:OAI-PMH>]]>')}</o:metadata></o:record>
      <!-- <o:record> --><o:resumptionToken completeListSize="7">é&amp;<![CDATA[<]]></o:resumptionToken></o:ListRecords></o:OAI-PMH>`;
    for (const byte of Buffer.from(xml)) reader.write(Uint8Array.of(byte));
    expect(reader.end()).toMatchObject({ records: 1, token: 'é&<', listSize: 7 });
  });
});

describe('the faults that users report', () => {
  test.each([
    ['one token', () => token(0)],
    ['new tokens', (count) => token(0, String(count / 1000))],
  ])('the same page for ever, under %s, is a failure', async (_, tokenFor) => {
    const provider = await startProvider();
    provider.answer = ({ right }) => right.replace(ANY_TOKEN, tokenFor(provider.lists.length));
    await expect(harvestOf(provider)).rejects.toThrow('gives the same page again and again');
    expect(provider.lists.length).toBeLessThan(5);
  });

  test('a provider that refuses its own token is a failure, after two fresh starts', async () => {
    const provider = await startProvider(5, { answer: ({ page }) => page === 2 && error('badResumptionToken') });
    await expect(harvestOf(provider)).rejects.toThrow('to its own resumption token, after 2 records of 5');
    expect(provider.lists).toHaveLength(6);
  });

  test('when a token expires during an outage, the list starts again, and holds each record once', async () => {
    const provider = await startProvider();
    provider.answer = ({ response }) => {
      if (provider.lists.length === 3) response.writeHead(502).end();
      return provider.lists.length === 4 && error('badResumptionToken');
    };
    const { ids, isWhole, files, folder } = await harvestOf(provider, { retryMs: 10_000 });
    expect([ids, isWhole, readdirSync(folder)]).toEqual([ALL, true, files]);
  });

  test.each([
    ['an empty list', '<ListRecords></ListRecords>', 4, false],
    ['noRecordsMatch, at the stated size', error('noRecordsMatch'), 4, true],
    ['noRecordsMatch, after a short page', error('noRecordsMatch'), 5, false],
  ])('a token after the last record may lead to %s', async (_, end, count, statesSize) => {
    const provider = await startProvider(count, { statesSize });
    provider.answer = ({ page, right }) =>
      right.includes('noRecordsMatch') ? end : right.replace(LAST_TOKEN, token(page * 2));
    const { ids, isWhole, text } = await harvestOf(provider);
    expect([ids, isWhole]).toEqual([ALL.slice(0, count), true]);
    expect(text).toMatch(/<resumptionToken><\/resumptionToken><\/ListRecords><\/OAI-PMH>$/);
  });

  test("where a time's colons break the token, the list is asked for from a day", async () => {
    const provider = await startProvider();
    const { bookmark } = await harvestOf(provider);
    for (const id of [1, 2, 3]) provider.put(id, marc(id, 'Revised'));
    provider.answer = ({ query }) => query.resumptionToken?.includes(':00:') && error('badArgument');
    expect((await harvestOf(provider, { bookmark })).ids).toEqual(['1', '2', '3']);
    expect(provider.lists.at(-2).from).toBe('2026-03-09');
  });

  test('an empty list in place of noRecordsMatch is no fault, and moves the bookmark', async () => {
    const provider = await startProvider();
    const { bookmark } = await harvestOf(provider);
    Object.assign(provider, { now: '2026-04-01T12:00:00Z', answer: () => '<ListRecords/>' });
    const empty = await harvestOf(provider, { bookmark });
    await harvestOf(provider, { bookmark: empty.bookmark });
    expect([empty.files, provider.lists.at(-1).from]).toEqual([[], '2026-04-01T11:00:00Z']);
  });
});

describe('a list that breaks off', () => {
  const cutConnection = ({ response, right }) => {
    response.writeHead(200).write(`<OAI-PMH>${right.slice(0, 300)}`, () => response.destroy());
  };
  test.each([
    ['a web page', ({ response }) => response.end('<html><body>Maintenance</body></html>'), 'is not OAI-PMH'],
    ['nothing', ({ response }) => response.end(), 'is not OAI-PMH'],
    ['cut XML', ({ response, right }) => response.end(`<OAI-PMH>${right.replace(ANY_TOKEN, '')}`), 'is cut off'],
    ['a list with no end tag', ({ right }) => right.replace(/<resumptionToken.*/s, ''), 'is cut off'],
    ['no list', () => ' ', 'with no list'],
    ['a cut connection', cutConnection, 'broke off'],
    ['status 500', ({ response }) => response.writeHead(500).end(), 'status 500'],
    ['noRecordsMatch before the stated size', () => error('noRecordsMatch'), 'after 2 records of 5'],
    ['a wait of a day', ({ response }) => response.writeHead(503, { 'Retry-After': 86_400 }).end(), 'wait of 86400 s'],
  ])('with %s is a failure', async (_, fault, message) => {
    const provider = await startProvider(5, { answer: (asked) => asked.page === 2 && fault(asked) });
    await expect(harvestOf(provider)).rejects.toThrow(message);
  });

  test.each([
    ['noRecordsMatch, and no stated size', false, ({ page }) => page === 3 && error('noRecordsMatch')],
    ['no token, before the stated size', true, ({ page, right }) => page === 2 && right.replace(ANY_TOKEN, '')],
  ])('with %s is not whole, and is asked for again', async (_, statesSize, answer) => {
    const provider = await startProvider(5, { statesSize, answer });
    const { ids, isWhole, warnings, bookmark } = await harvestOf(provider);
    expect([ids.length, isWhole, warnings]).toEqual([4, false, [expect.stringContaining('may have broken off')]]);
    provider.answer = () => undefined;
    expect(await harvestOf(provider, { bookmark })).toMatchObject({ ids: ALL, isWhole: true });
  });

  test('with status 403 is not asked for again', async () => {
    const provider = await startProvider(5, { answer: ({ response }) => response.writeHead(403).end() });
    await expect(harvestOf(provider, { retryMs: 10_000 })).rejects.toThrow(UsageError);
    expect(provider.lists).toHaveLength(1);
  });

  test('goes on with the same token after a cut connection, a wait in seconds and a wait until a date', async () => {
    const provider = await startProvider();
    const date = { Date: 'Tue, 10 Mar 2026 12:00:00 GMT', 'Retry-After': 'Tue, 10 Mar 2026 12:00:01 GMT' };
    const faults = [
      cutConnection,
      ({ response }) => response.writeHead(503, { 'Retry-After': 1 }).end(),
      ({ response }) => response.writeHead(429, date).end(),
    ];
    const doings = [];
    provider.answer = (asked) => asked.page === 2 && faults.shift()?.(asked);
    const result = await harvestOf(provider, { retryMs: 1000, onProgress: (doing) => doings.push(doing) });
    expect([result.ids, result.isWhole, provider.lists.length]).toEqual([ALL, true, 6]);
    expect(doings.filter((doing) => doing.startsWith('waiting 1 s'))).toHaveLength(2);
  });
});

describe('other oddities', () => {
  test('an empty page with a token does not end the list', async () => {
    const answer = ({ page }) => page === 2 && `<ListRecords>${token(4)}</ListRecords>`;
    expect((await harvestOf(await startProvider(5, { answer }))).ids).toEqual(['1', '2', '5']);
  });

  test('a record that lacks its end tag does not hide the token', async () => {
    const answer = ({ right }) => right.replace('</record><resumptionToken', '<resumptionToken');
    expect((await harvestOf(await startProvider(5, { answer }))).ids).toEqual(ALL);
  });

  test('a stated size that is too high moves the bookmark, but deletes nothing', async () => {
    const provider = await startProvider(5, { answer: ({ right }) => right.replace('Size="5"', 'Size="9"') });
    const { isWhole, bookmark, warnings } = await harvestOf(provider, { isComplete: true });
    expect([isWhole, warnings]).toEqual([false, [expect.stringContaining('gave 5 records of 9')]]);
    expect((await harvestOf(provider, { bookmark })).files).toEqual([]);
  });

  test('noRecordsMatch may come with status 422, and a page as gzip', async () => {
    const provider = await startProvider();
    provider.answer = ({ response, right }) =>
      response
        .writeHead(right.includes('<error') ? 422 : 200, { 'Content-Encoding': 'gzip' })
        .end(gzipSync(provider.envelope(right)));
    const { ids, bookmark } = await harvestOf(provider);
    expect([ids, (await harvestOf(provider, { bookmark })).ids]).toEqual([ALL, []]);
  });

  test("after the provider's clock has gone back, all is harvested again", async () => {
    const provider = await startProvider(5, { now: '2062-03-10T12:00:00Z' });
    const first = await harvestOf(provider);
    provider.now = '2026-03-11T12:00:00Z';
    const { bookmark } = await harvestOf(provider, { bookmark: first.bookmark });
    expect((await harvestOf(provider, { bookmark })).ids).toEqual(ALL);
  });
});

describe('a provider that pages by offset passes over a record', () => {
  test('when an earlier one changes and moves to the end, so the bookmark stays', async () => {
    const provider = await startProvider();
    provider.answer = ({ page }) => {
      if (page === 1 && provider.records.delete(1)) provider.put(1, marc(1, 'Book 1, revised'));
    };
    expect(await harvestOf(provider, { isComplete: true })).toMatchObject({
      ids: ['1', '2', '4', '5', '1'],
      isWhole: false,
      bookmark: { began: undefined },
      warnings: [expect.stringContaining('changed its list')],
    });
  });

  test('when an earlier one vanishes, so the harvest is not whole', async () => {
    const provider = await startProvider(5, { deletedRecord: 'no' });
    provider.answer = () => void provider.records.delete(1);
    expect(await harvestOf(provider, { isComplete: true })).toMatchObject({
      ids: ['1', '2', '4', '5'],
      isWhole: false,
      warnings: [expect.stringContaining('4 records of 5')],
    });
  });
});

test("a provider's error does not repeat the key in its address", async () => {
  const provider = await startProvider();
  provider.answer = ({ query }) => `<error code="badArgument">No such key: ${query.key}</error>`;
  await expect(harvestOf({ url: `${provider.url}?key=open-sesame` })).rejects.toThrow('(No such key: ***)');
});
