import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { collect, eventually, hasServer, sharedServer } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { books, deletion, errorIn, headersIn, marc, repository, texts, withMethods } from './repository.ts';

const LIST = 'verb=ListIdentifiers&metadataPrefix=marc21';
const recordsIn = (xml) => xml.match(/<record><header.*?(<\/metadata>|<\/header>)<\/record>/gs) ?? [];

async function onServers() {
  const [mongo, virtuoso] = await Promise.all(['mongodb', 'virtuoso'].map(sharedServer));
  return {
    MONGO_URI: mongo.url,
    MONGO_DATABASE: mongo.database,
    MU_SPARQL_ENDPOINT: virtuoso.url,
    CATALOGUE_GRAPH: virtuoso.graph,
  };
}

for (const [place, isThere, stores] of [
  ['embedded', true, async () => ({})],
  ['on MongoDB and Virtuoso', ['mongodb', 'virtuoso'].every(hasServer), onServers],
]) {
  describe.skipIf(!isThere)(place, () => {
    test('incremental harvests during running jobs end equal to the catalogue, whatever the clock does', async () => {
      const oai = await repository({ ...(await stores()), OAI_PAGE_RECORDS: '7', CHUNK_SIZE: '5' });
      oai.publish();
      const copy = new Map();
      let [from, rounds] = [undefined, 0];
      async function harvest() {
        oai.clock.ahead += [0, -3_600_000, 7_200_000, -5_400_000][rounds++ % 4];
        const { xml, date } = await oai.harvest(from && { from });
        for (const record of recordsIn(xml)) {
          const [header] = headersIn(record);
          if (header.startsWith('-')) copy.delete(header.slice(1));
          else copy.set(header, texts(record, 'subfield').at(-1));
        }
        // This harvester allows for no overlap at all.
        from = new Date(Date.parse(date) + 1000).toISOString().replace('.000', '');
      }
      // One harvest falls between each chunk's load and its commit, and others run beside the jobs.
      let harvesting = Promise.resolve();
      const next = () => (harvesting = harvesting.then(harvest));
      const ledger = withMethods(oai.jobs.ledger, {
        async commit(...given) {
          await next();
          next();
          return oai.jobs.ledger.commit(...given);
        },
      });
      const ids = Array.from({ length: 15 }, (_, index) => String(index));
      for (const records of [
        books(...ids),
        ids.map((id) => (id % 3 === 0 ? deletion(id) : marc(id, `Book ${id}, revised`))),
        books(0, 1, 20),
      ]) {
        await oai.enqueue(records);
        await oai.run({ jobs: withMethods(oai.jobs, { ledger }) });
        await harvesting;
        await oai.restart({ losesIndex: records.length === ids.length });
      }
      await next();

      const held = await collect(oai.catalogue.records());
      expect(held).toHaveLength(12);
      expect(rounds).toBeGreaterThan(12);
      expect(copy).toEqual(new Map(held.map(({ id, text }) => [`vendor.${id}`, /Book \d+(, revised)?/.exec(text)[0]])));
    });

    test('a lost index comes back with the same identifiers, datestamps and deletions', async () => {
      const oai = await repository(await stores());
      oai.publish();
      await oai.load(books(1, 2));
      await oai.load(books(3), { source: 'other' });
      await oai.harvest();
      await oai.load([deletion('1')]);
      oai.publish({ sources: ['vendor'], base: 'https://moved.example.org/' });
      const { xml, headers } = await oai.harvest();
      expect(headers).toEqual(['vendor.2', '-other.3', '-vendor.1']);
      expect(texts(xml, 'identifier')[0]).toBe('oai:data.example.org:vendor.2');
      expect(texts(xml, 'request')).toEqual(['https://moved.example.org/oai']);
      await oai.restart({ losesIndex: true });
      expect(recordsIn((await oai.harvest()).xml)).toEqual(recordsIn(xml));
    });
  });
}

test('a change in the second of an answer gets a later one', async () => {
  const oai = await repository();
  oai.publish();
  oai.clock.step = 0;
  oai.clock.ahead = 1000 - (Date.now() % 1000);
  const { date } = await oai.harvest();
  await oai.load(books(1));
  expect(texts((await oai.harvest()).xml, 'datestamp')[0] > date).toBe(true);
});

test('an unlisted source shows nowhere, until it is listed, and then only with what it still holds', async () => {
  const oai = await repository();
  oai.publish({ sources: ['vendor'] });
  await oai.load(books(1));
  await oai.load(books(2, 3), { source: 'licensed' });
  await oai.harvest();
  await oai.load([deletion('3')], { source: 'licensed' });
  const { headers, date } = await oai.harvest();
  expect(headers).toEqual(['vendor.1']);
  expect(texts(await oai.ask('verb=ListSets'), 'setName')).toEqual(['vendor']);
  expect(errorIn((await oai.harvest({ set: 'licensed' })).xml)).toBe('noRecordsMatch');
  const asked = await oai.ask('verb=ListMetadataFormats&identifier=oai:data.example.org:licensed.2');
  expect(errorIn(asked)).toBe('idDoesNotExist');

  oai.publish();
  expect((await oai.harvest({ from: date })).headers).toEqual(['licensed.2']);
});

test('a source that is withdrawn leaves deleted headers, which tell nothing of its later jobs', async () => {
  const oai = await repository({ OAI_PAGE_RECORDS: '1' });
  oai.publish();
  await oai.load(books(1, 2));
  const [resumptionToken] = texts((await oai.harvest()).xml, 'resumptionToken');
  oai.publish({ sources: [] });
  expect(headersIn(await oai.ask({ verb: 'ListRecords', resumptionToken }))).toEqual(['-vendor.1']);
  const { xml } = await oai.harvest({ set: 'vendor' });
  expect(headersIn(xml)).toEqual(['-vendor.1', '-vendor.2']);
  expect(errorIn(await oai.ask('verb=ListSets'))).toBe('noSetHierarchy');
  await oai.load([marc('1', 'Book 1, revised'), deletion('2'), ...books(3)]);
  expect(recordsIn((await oai.harvest()).xml)).toEqual(recordsIn(xml));
});

test('a change of hide gives the records a new datestamp, and a change of title does not', async () => {
  const oai = await repository();
  oai.publish();
  await oai.load(books(1));
  await oai.harvest();
  const { date } = await oai.harvest();
  oai.publish({ title: 'Books' });
  expect((await oai.harvest({ from: date })).headers).toEqual([]);
  oai.publish({ hide: ['245'] });
  const { headers, xml } = await oai.harvest({ from: date });
  expect(headers).toEqual(['vendor.1']);
  expect(xml).not.toContain('Book 1');
});

test('a record that came and went has a header only if publish.yaml listed its source meanwhile', async () => {
  const oai = await repository();
  const comeAndGo = async (id) => {
    await oai.load(books(id));
    await oai.load([deletion(id)]);
  };
  await oai.note();
  await comeAndGo('before');
  oai.publish();
  await oai.note();
  await comeAndGo('public');
  expect((await oai.harvest()).headers).toEqual(['-vendor.public']);

  // Nothing notices that the file is away.
  renameSync(oai.file, `${oai.file}.off`);
  await comeAndGo('unnoticed');
  renameSync(`${oai.file}.off`, oai.file);
  await oai.harvest();
  rmSync(oai.file);
  await oai.note();
  await comeAndGo('after');
  oai.publish();
  await oai.restart({ losesIndex: true });
  expect((await oai.harvest()).headers).toEqual(['-vendor.public']);
});

test('a wrong publish.yaml gives no answer, and withdraws nothing', async () => {
  const oai = await repository();
  oai.publish();
  await oai.load(books(1));
  const { xml } = await oai.harvest();
  writeFileSync(oai.file, 'sorces: all');
  await oai.note();
  await expect(oai.answer(LIST)).rejects.toThrow('sorces');
  oai.publish();
  expect(recordsIn((await oai.harvest()).xml)).toEqual(recordsIn(xml));
});

test('a harvester is told to come back while the index catches up, which goes on where it broke off', async () => {
  const oai = await repository({ OAI_PAGE_RECORDS: '2000' });
  oai.publish();
  await oai.load(books(...Array(1100).keys()));
  let breakOff;
  const brokenOff = new Promise((resolve) => (breakOff = resolve));
  const starts = [];
  const feed = withMethods(oai.jobs.feed, {
    async *read(range) {
      starts.push(range.after);
      for await (const change of oai.jobs.feed.read(range)) {
        if (change.position === 1050 && starts.length === 1) throw await brokenOff;
        yield change;
      }
    },
  });
  const adapters = { jobs: withMethods(oai.jobs, { feed }) };
  await oai.restart({ adapters, patienceMs: 1 });
  expect(await oai.answer(LIST)).toMatchObject({ kind: 'later', seconds: 5 });
  expect(await oai.ask('verb=Identify')).toContain('<Identify>');
  await eventually(() => starts.length > 0);
  breakOff(new Error('gone'));
  expect(headersIn(await eventually(async () => (await oai.ask(LIST)) ?? false))).toHaveLength(1100);
  expect(starts).toEqual([0, 1000]);
});

test('two providers on one index give the same list', async () => {
  const oai = await repository();
  oai.publish();
  await oai.load(books(1, 2));
  await oai.harvest();
  await oai.load([deletion('1'), ...books(3)]);
  const answers = await Promise.all([oai.answer(LIST), oai.answer(LIST, oai.start())]);
  for (const { xml } of answers) expect(headersIn(xml)).toEqual(['vendor.2', '-vendor.1', 'vendor.3']);
});

test('an index of another job store is made anew, and the records of a wrong catalogue do not pass for deleted', async () => {
  const other = await repository();
  await other.load(books(7));
  const oai = await repository();
  oai.publish();
  await oai.load(books(1, 2));
  await oai.harvest();
  await oai.restart({ adapters: { jobs: other.jobs, catalogue: async () => other.catalogue } });
  expect((await oai.harvest()).headers).toEqual(['vendor.7']);
  for (const catalogue of [other.catalogue, undefined]) {
    await oai.restart({ adapters: { catalogue: async () => catalogue } });
    expect((await oai.answer('verb=ListRecords&metadataPrefix=marc21')).kind).toBe('later');
  }
});
