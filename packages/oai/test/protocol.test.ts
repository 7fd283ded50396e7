import { expect, test } from 'vitest';
import { books, deletion, errorIn, headersIn, marc, repository, texts } from './repository.ts';

async function withBooks(count, env = {}) {
  const oai = await repository(env);
  oai.publish({ title: 'Books & more' });
  await oai.load(books(...Array.from({ length: count }, (_, index) => index + 1)));
  return oai;
}

test('it says what publish.yaml lacks', async () => {
  const oai = await repository();
  expect((await oai.answer('verb=Identify')).reason).toBe('OAI-PMH needs "base" and "contact" in config/publish.yaml');
  oai.publish({ contact: undefined });
  expect((await oai.answer('verb=Identify')).reason).toBe('OAI-PMH needs "contact" in config/publish.yaml');
});

test('Identify has its elements in the order of the protocol, and no datestamp is earlier than it says', async () => {
  const oai = await withBooks(1);
  const xml = await oai.ask('verb=Identify');
  const [earliest] = texts(xml, 'earliestDatestamp');
  expect(xml).toContain(
    '<Identify><repositoryName>Books &amp; more</repositoryName><baseURL>https://data.example.org/oai</baseURL>' +
      '<protocolVersion>2.0</protocolVersion><adminEmail>data@example.org</adminEmail>' +
      `<earliestDatestamp>${earliest}</earliestDatestamp><deletedRecord>persistent</deletedRecord>` +
      '<granularity>YYYY-MM-DDThh:mm:ssZ</granularity>',
  );
  expect((await oai.harvest({ from: earliest })).headers).toEqual(['vendor.1']);
});

test('each wrong request gets the error that the protocol names', async () => {
  const oai = await withBooks(1);
  const list = 'verb=ListRecords&metadataPrefix=marc21';
  const get = 'verb=GetRecord&metadataPrefix=marc21&identifier=';
  const expected = {
    badVerb: ['', 'verb=identify', 'verb=constructor', 'verb=Identify&verb=Identify'],
    badArgument: [
      'verb=Identify&set=vendor',
      'verb=Identify&%00<=1',
      'verb=ListRecords',
      'verb=GetRecord&metadataPrefix=marc21',
      `${list}&metadataPrefix=marc21`,
      `${list}&resumptionToken=x`,
      `${list}&set=a b`,
      `${list}&from=`,
      `${list}&from=2026`,
      `${list}&from=2026-02-30`,
      `${list}&from=2026-01-01T24:00:00Z`,
      `${list}&from=2026-01-01T00:00:00.5Z`,
      `${list}&until=2026-01-01T00:00:00%2B01:00`,
      `${list}&from=2026-01-01&until=2026-01-02T00:00:00Z`,
      `${list}&from=2026-01-02&until=2026-01-01`,
    ],
    badResumptionToken: [
      'verb=ListRecords&resumptionToken=',
      'verb=ListIdentifiers&resumptionToken=mods.1.1..',
      'verb=ListSets&resumptionToken=x',
    ],
    cannotDisseminateFormat: [
      'verb=ListRecords&metadataPrefix=mods',
      'verb=GetRecord&metadataPrefix=mods&identifier=oai:data.example.org:vendor.1',
    ],
    idDoesNotExist: [
      `${get}oai:data.example.org:vendor.2`,
      `${get}oai:other.example.org:vendor.1`,
      `${get}oai:data.example.org:vendor.~31`,
      `${get}oai:data.example.org:vendor.~00`,
      'verb=ListMetadataFormats&identifier="<',
    ],
    noRecordsMatch: [`${list}&set=other`, `${list}&set=~00`, `${list}&until=2001-01-01`, `${list}&from=2999-01-01`],
  };
  for (const [code, queries] of Object.entries(expected)) {
    for (const query of queries) {
      const xml = await oai.ask(query);
      expect(errorIn(xml), query).toBe(code);
      expect(xml.includes('<request>'), query).toBe(code === 'badVerb' || code === 'badArgument');
      expect(xml).not.toContain('\0');
    }
  }
});

test('both bounds are inclusive, as seconds and as days', async () => {
  const oai = await withBooks(1);
  const [first] = texts((await oai.harvest()).xml, 'datestamp');
  oai.clock.ahead += 86_400_000;
  await oai.load(books(2));
  const [, second] = texts((await oai.harvest()).xml, 'datestamp');
  for (const length of [10, 20]) {
    const between = async (from, until) =>
      (await oai.harvest({ from: from.slice(0, length), until: until.slice(0, length) })).headers;
    expect(await between(first, first)).toEqual(['vendor.1']);
    expect(await between(second, second)).toEqual(['vendor.2']);
  }
});

test('a split list ends with an empty token, and a token holds when it is sent again or the index is lost', async () => {
  const oai = await withBooks(4, { OAI_PAGE_RECORDS: '2' });
  await oai.load(books(9), { source: 'other' });
  const { pages } = await oai.harvest({ verb: 'ListIdentifiers', set: 'vendor' });
  expect(pages.map(headersIn)).toEqual([
    ['vendor.1', 'vendor.2'],
    ['vendor.3', 'vendor.4'],
  ]);
  const [[token], last] = pages.map((page) => texts(page, 'resumptionToken'));
  expect(last).toEqual(['']);
  expect(encodeURIComponent(token)).toBe(token);
  await oai.restart({ losesIndex: true });
  expect(headersIn(await oai.ask({ verb: 'ListIdentifiers', resumptionToken: token }))).toEqual([
    'vendor.3',
    'vendor.4',
  ]);
  expect((await oai.harvest({ set: 'other' })).xml).not.toContain('resumptionToken');
});

test('a page of long records ends at two million bytes', async () => {
  const oai = await withBooks(0);
  await oai.load(['1', '2', '3'].map((id) => marc(id, 'é'.repeat(400_000))));
  expect((await oai.harvest()).pages.map(headersIn)).toEqual([['vendor.1', 'vendor.2'], ['vendor.3']]);
});

test('a deleted record is a header with its set and no metadata, also in GetRecord', async () => {
  const oai = await withBooks(1);
  await oai.harvest();
  await oai.load([deletion('1')]);
  const xml = await oai.ask('verb=GetRecord&metadataPrefix=oai_dc&identifier=oai:data.example.org:vendor.1');
  expect(headersIn(xml)).toEqual(['-vendor.1']);
  expect(texts(xml, 'setSpec')).toEqual(['vendor']);
  expect(xml).not.toContain('<metadata>');
});

test('any source and id give a set and an identifier of the allowed characters, which find them again', async () => {
  const oai = await withBooks(0);
  expect(errorIn(await oai.ask('verb=ListSets'))).toBe('noSetHierarchy');
  await oai.load(books('a/é 1.~'), { source: 'Å & b.c' });
  const sets = await oai.ask('verb=ListSets');
  expect(texts(sets, 'setName')).toEqual(['Å &amp; b.c']);
  expect(texts(sets, 'setSpec')).toEqual(['~C3~85~20~26~20b.c']);
  const id = '~C3~85~20~26~20b~2Ec.a~2F~C3~A9~201.~7E';
  expect((await oai.harvest({ set: '~C3~85~20~26~20b.c' })).headers).toEqual([id]);
  const identifier = `oai:data.example.org:${id}`;
  expect(headersIn(await oai.ask({ verb: 'GetRecord', metadataPrefix: 'marcxml', identifier }))).toEqual([id]);
});
