import { createCipheriv } from 'node:crypto';
import { rdfRecordOf, recordText } from '@accession/records';
import { collect } from '@accession/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Change, OutOfStep } from '../src/index.ts';
import { answer, applyNext, open, stateOf, write } from './opening.ts';

export const rdf = (id: string, ...objects: string[]) =>
  objects.map((object) => `<${id}> <http://example.org/says> ${object} .\n`).join('');

export const marc = (id: string, title: string) =>
  recordText({
    format: 'marc',
    id,
    data: {
      leader: '00000nam a2200000 a 4500',
      fields: [
        { tag: '001', value: id },
        { tag: '245', ind1: '0', ind2: '0', subfields: [{ code: 'a', value: title }] },
      ],
    },
  });

export const change = (id: string, before: string | null, after: string | null): Change => ({
  format: id.startsWith('http') ? 'rdf' : 'marc',
  id,
  before,
  after,
});

const A = 'http://example.org/a';

const XSD = 'http://www.w3.org/2001/XMLSchema#';

/** What every adapter must do. `newStore` gives the settings of an empty store. */
export function catalogueContract(newStore: () => Promise<Record<string, string>>) {
  const empty = async () => open(await newStore());

  test('a record is created, replaced and removed', async () => {
    const catalogue = await empty();
    const versions = [null, rdf(A, '"one"'), rdf(A, '"two"'), null];
    for (let step = 1; step < versions.length; step++) {
      const next = change(A, versions[step - 1], versions[step]);
      expect(await applyNext(catalogue, 's', [next])).toEqual([]);
      expect(await catalogue.get('s', [next])).toEqual([versions[step]]);
      expect(await catalogue.count()).toBe(versions[step] === null ? 0 : 1);
    }
  });

  test('a record is found by the numbers that it has now, unless more than ten records share one', async () => {
    const catalogue = await empty();
    const [first, second] = [marc('1', 'Edda'), marc('1', 'Edda, revised')];
    const counts = async (...keys) =>
      (
        await catalogue.find(
          's',
          keys.map((key) => ({ by: 'number', key })),
        )
      ).map(({ length }) => length);
    const made = (n) => ({ ...change(`${n}`, null, first), keys: { match: `m${n}`, numbers: ['all', `own ${n}`] } });
    await applyNext(
      catalogue,
      's',
      Array.from({ length: 11 }, (_, n) => made(n)),
    );
    expect(await counts('all', 'own 1', 'own 2', 'none')).toEqual([0, 1, 1, 0]);
    const keys = { match: 'm1', numbers: ['new'] };
    await applyNext(catalogue, 's', [{ ...change('1', first, second), keys }, change('2', first, null)]);
    expect(await counts('all', 'own 1', 'own 2', 'new')).toEqual([9, 0, 0, 1]);
  });

  test('a record is found by its id and by the keys that it has now, within its source', async () => {
    const catalogue = await empty();
    const [first, second] = [marc('1', 'Edda'), marc('1', 'Edda, revised')];
    const idsBy = async (by, key) => (await catalogue.find('s', [{ by, key }]))[0].map(({ id }) => id);
    await applyNext(catalogue, 'other', [{ ...change('1', null, first), keys: { match: 'm', oai: 'oai:a' } }]);
    await applyNext(catalogue, 's', [
      { ...change('1', null, first), keys: { match: 'm', oai: 'oai:a' } },
      { ...change('(X)1', null, first), keys: { match: 'm' } },
    ]);
    expect([await idsBy('match', 'm'), await idsBy('oai', 'oai:a'), await idsBy('oai', 'm')]).toEqual([
      ['(X)1', '1'],
      ['1'],
      [],
    ]);
    const groupsWithSameKey = async () =>
      (await collect(catalogue.groupsWithSameKey())).map((records) => records.map(({ id }) => id));
    expect(await groupsWithSameKey()).toEqual([['(X)1', '1']]);

    const keys = { match: 'm', oai: 'oai:b' };
    await applyNext(catalogue, 's', [{ ...change('1', first, second), keys }, change('(X)1', first, null)]);
    expect([await idsBy('match', 'm'), await idsBy('oai', 'oai:a'), await groupsWithSameKey()]).toEqual([
      ['1'],
      [],
      [],
    ]);
    expect(
      await catalogue.find('s', [
        { format: 'marc', id: '2' },
        { format: 'marc', id: '1' },
      ]),
    ).toEqual([[], [{ source: 's', format: 'marc', id: '1', text: second, keys }]]);
  });

  test('texts come back exactly, in the order asked, after the store is opened again', async () => {
    const settings = await newStore();
    const changes = [
      change('controls', null, marc('controls', 'a\0b\x1f\x7f\r\n\t"\\u0041 é e\u0301 中 😀 \ufeff\uffff')),
      change(A, null, rdf(A, '"05"^^<http://www.w3.org/2001/XMLSchema#int>', '"colour"@en-GB')),
      change(`long ${'é'.repeat(200)}`, null, marc('long', 'A long id')),
    ];
    expect(await applyNext(await open(settings), 's', changes)).toEqual([]);
    const asked = [changes[2], change('absent', null, null), changes[0], changes[1]];
    expect(await (await open(settings)).get('s', asked)).toEqual(asked.map(({ after }) => after));
    expect((await collect((await open(settings)).records()))[0].text).toBe(changes[0].after);
  });

  test('sources and formats keep their records apart', async () => {
    const catalogue = await empty();
    await applyNext(catalogue, 'one', [
      change(A, null, rdf(A, '"one"')),
      { ...change(A, null, marc(A, 'M')), format: 'marc' },
    ]);
    await applyNext(catalogue, 'one/two é', [change(A, null, rdf(A, '"two"'))]);
    await applyNext(catalogue, 'one', [change(A, rdf(A, '"one"'), null)]);

    expect(await catalogue.get('one/two é', [{ format: 'rdf', id: A }])).toEqual([rdf(A, '"two"')]);
    expect(await collect(catalogue.records({ source: 'one' }))).toEqual([
      { source: 'one', format: 'marc', id: A, text: marc(A, 'M'), keys: { match: expect.any(String) } },
    ]);
    const filters = [{}, { source: 'one' }, { format: 'rdf' }, { source: 'one', format: 'rdf' }] as const;
    expect(await Promise.all(filters.map((filter) => catalogue.count(filter)))).toEqual([2, 1, 1, 0]);
  });

  test('records come in order of source, format and id, by their UTF-8 bytes', async () => {
    const catalogue = await empty();
    const ids = [...new Set(fc.sample(fc.string({ unit: 'grapheme', minLength: 1 }), { seed: 5, numRuns: 40 }))];
    const changes = ids.map((id) => change(id, null, marc(id, 'T')));
    for (const source of ['b', 'a b', 'a'])
      await applyNext(catalogue, source, [change(A, null, rdf(A, '"x"')), ...changes]);

    const sorted = [...ids.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))), A];
    expect((await collect(catalogue.records())).map(({ source, id }) => [source, id])).toEqual(
      ['a', 'a b', 'b'].flatMap((source) => sorted.map((id) => [source, id])),
    );
  });

  test('a record that is there throughout comes once, whatever changes meanwhile', async () => {
    const catalogue = await empty();
    const ids = Array.from({ length: 1200 }, (_, n) => `${A}${1000 + n}`);
    await applyNext(
      catalogue,
      's',
      ids.map((id) => change(id, null, rdf(id, '"old"'))),
    );
    const [gone, stay] = [[...ids.slice(0, 5), ...ids.slice(-5)], ids.slice(5, -5)];

    const seen: string[] = [];
    for await (const { id } of catalogue.records()) {
      if (seen.push(id) !== 20) continue;
      await applyNext(catalogue, 's', [
        ...gone.map((id) => change(id, rdf(id, '"old"'), null)),
        ...[stay[0], stay[1100]].map((id) => change(id, rdf(id, '"old"'), rdf(id, '"new"'))),
      ]);
    }
    expect(seen.filter((id) => !gone.includes(id))).toEqual(stay);
  });

  test('applying the same changes again is harmless', async () => {
    const catalogue = await empty();
    await applyNext(catalogue, 's', [change('1', null, marc('1', 'Old')), change('2', null, marc('2', 'Old'))]);
    const changes = [
      change('1', marc('1', 'Old'), marc('1', 'New')),
      change('2', marc('2', 'Old'), null),
      change('3', null, marc('3', 'New')),
    ];
    for (const lease of [1, 1, 2]) expect(await catalogue.apply('s', changes, write(2, lease))).toEqual([]);
    expect((await collect(catalogue.records())).map(({ text }) => text)).toEqual([marc('1', 'New'), marc('3', 'New')]);
  });

  test('the revision moves with every change, and only then', async () => {
    const catalogue = await empty();
    const revisions = [await catalogue.revision()];
    for (const next of [change('1', null, marc('1', 'T')), change('1', marc('1', 'T'), null)]) {
      await applyNext(catalogue, 's', [next]);
      revisions.push(await catalogue.revision());
    }
    await applyNext(catalogue, 's', []);
    expect(new Set(revisions).size).toBe(3);
    expect(await catalogue.revision()).toBe(revisions[2]);
  });

  test('a new catalogue has no identity, no marks and no sources', async () => {
    const catalogue = await empty();
    expect(await catalogue.readMarks()).toEqual({ identity: null, marks: new Map() });
    expect(await catalogue.sources()).toEqual([]);
  });

  test("each write moves its own source's mark, also one with no changes", async () => {
    const settings = await newStore();
    const catalogue = await open(settings);
    for (let step = 1; step <= 11; step++) await catalogue.apply('default', [], write(step, step));
    await catalogue.apply('a/b é', [change('1', null, marc('1', 'T'))], { step: 1, chunk: '"é" 5%\\', lease: 1 });
    expect((await (await open(settings)).readMarks()).marks).toEqual(
      new Map([
        ['default', { step: 11, chunk: 'chunk 11', whole: true }],
        ['a/b é', { step: 1, chunk: '"é" 5%\\', whole: true }],
      ]),
    );
  });

  test.each([
    ['an earlier step', 's', write(1, 9)],
    ['the last step under an earlier lease', 's', write(2, 4)],
    ['another chunk at the last step', 's', { ...write(2, 9), chunk: 'other' }],
    ['a step after a gap', 's', write(4, 9)],
    ['a second step with no first', 'new', write(2, 9)],
  ])('%s is out of step, and changes nothing', async (_, source, wrong) => {
    const catalogue = await empty();
    await catalogue.apply('s', [], write(1, 3));
    await catalogue.apply('s', [change(A, null, rdf(A, '"right"'))], write(2, 5));
    const before = await stateOf(catalogue);
    const error = await catalogue.apply(source, [change(A, null, rdf(A, '"wrong"'))], wrong).catch((error) => error);
    expect(error).toBeInstanceOf(OutOfStep);
    expect(await stateOf(catalogue)).toEqual(before);
  });

  test('a redo does the work again, and shuts out the earlier lease', async () => {
    const catalogue = await empty();
    const created = change(A, null, rdf(A, '"x"'));
    await catalogue.apply('s', [created], write(1, 9));
    await catalogue.restore('s', [change(A, created.after, null)]);
    await catalogue.apply('s', [created], write(1, 10));
    expect(await catalogue.get('s', [created])).toEqual([created.after]);
    await expect(catalogue.apply('s', [created], write(1, 9))).rejects.toMatchObject({ name: 'OutOfStep' });
  });

  test('restoring changes records and the revision, and no mark', async () => {
    const catalogue = await empty();
    await catalogue.apply('s', [], write(1));
    const before = await stateOf(catalogue);
    for (const source of ['s', 't'])
      expect(await catalogue.restore(source, [change(A, null, rdf(A, '"x"'))])).toEqual([]);
    const after = await stateOf(catalogue);
    expect([after.records.length, after.standing]).toEqual([2, before.standing]);
    expect(after.revision).not.toBe(before.revision);
  });

  test('a stamp replaces the identity and all marks, and nothing else', async () => {
    const catalogue = await empty();
    await catalogue.stamp('z, the first', new Map([['back', write(20)]]));
    await catalogue.apply('back', [change(A, null, rdf(A, '"x"'))], write(21, 7));
    await catalogue.apply('gone', [], write(1, 7));
    const before = await stateOf(catalogue);
    expect(before.standing.identity).toBe('z, the first');

    await catalogue.stamp('a "second"', new Map(Object.entries({ back: write(2), new: write(5) })));
    const [back, added] = [2, 5].map((step) => ({ step, chunk: `chunk ${step}`, whole: true }));
    const standing = { identity: 'a "second"', marks: new Map(Object.entries({ back, new: added })) };
    expect(await stateOf(catalogue)).toEqual({ ...before, standing });
    expect(await catalogue.apply('back', [], write(2, 0))).toEqual([]);
    expect(await catalogue.apply('new', [], write(6))).toEqual([]);
    expect(await catalogue.apply('gone', [], write(1))).toEqual([]);
  });

  test('the sources are those with a record or a mark', async () => {
    const catalogue = await empty();
    const text = rdf(A, '"x"');
    for (const source of ['default', 'a/b é', 'a']) await catalogue.restore(source, [change(A, null, text)]);
    await catalogue.restore('a', [change(A, text, null)]);
    await catalogue.apply('marked', [], write(1));
    expect(await catalogue.sources()).toEqual(['a/b é', 'default', 'marked']);
  });

  test('a record of 15 MiB that does not compress is kept, and replaced', async () => {
    const catalogue = await empty();
    const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(
      Buffer.alloc(11.25 * 2 ** 20),
    );
    const fields = [{ tag: '009', value: noise.toString('base64') }];
    const large = recordText({ format: 'marc', id: '1', data: { leader: '00000nam a2200000 a 4500', fields } });
    for (const next of [change('1', null, large), change('1', large, marc('1', 'Small'))]) {
      expect(await applyNext(catalogue, 's', [next])).toEqual([]);
      expect((await catalogue.get('s', [next]))[0] === next.after).toBe(true);
      expect((await collect(catalogue.records()))[0].text === next.after).toBe(true);
    }
  });

  test('SPARQL sees each source in its graph, and all together', async () => {
    const settings = { CATALOGUE_GRAPH: 'http://example.org/catalogue', ...(await newStore()) };
    const catalogue = await open(settings);
    await applyNext(catalogue, 'default', [change(A, null, rdf(A, '"one"'))]);
    await applyNext(catalogue, 'a b', [change('1', null, marc('1', 'Walden'))]);
    const graph = settings.CATALOGUE_GRAPH;
    expect(await answer(catalogue, 'SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } } ORDER BY STR(?g)')).toEqual([
      [graph],
      [`${graph}/a%20b`],
    ]);
    const texts = (from: string) =>
      answer(catalogue, `SELECT ?o ${from} { ?s ?p ?o FILTER isLiteral(?o) } ORDER BY ?o`);
    expect(await texts('')).toEqual([['Walden'], ['one']]);
    expect(await texts(`FROM <${graph}>`)).toEqual([['one']]);
    expect(await answer(catalogue, 'ASK { ?s ?p "one" }')).toEqual([['true']]);
    expect(await answer(catalogue, 'ASK { ?s ?p "two" }')).toEqual([['false']]);
  });

  test("SPARQL follows another process's changes, blank nodes and respelt values included", async () => {
    const settings = await newStore();
    const [writer, reader] = [await open(settings), await open(settings)];
    const record = (number: string, inner: string) =>
      rdfRecordOf(
        `<${A}>`,
        [
          { subject: `<${A}>`, predicate: `<${A}#n>`, object: `"${number}"^^<${XSD}integer>` },
          { subject: `<${A}>`, predicate: `<${A}#part>`, object: '_:x' },
          { subject: '_:x', predicate: `<${A}#says>`, object: `"${inner}"` },
        ],
        new Map(),
      );
    const versions = [null, record('05', 'old'), record('5', 'new'), null, record('6', 'again')];
    const expected = [[], ['5', 'old'], ['5', 'new'], [], ['6', 'again']];
    await applyNext(writer, 's', [change(`${A}2`, null, rdf(`${A}2`, `<${A}>`))]);
    for (let step = 1; step < versions.length; step++) {
      await applyNext(writer, 's', [change(A, versions[step - 1], versions[step])]);
      const literals = await answer(reader, 'SELECT ?o { ?s ?p ?o FILTER isLiteral(?o) }');
      expect(literals.flat().sort()).toEqual(expected[step]);
    }
  });

  test('values of every common type come back, and go when their record goes', async () => {
    const catalogue = await empty();
    const typed = {
      ...{ double: '12.3456789012', float: '1.1', boolean: 'false', decimal: '1.5', string: 'text' },
      ...{
        date: '1854-08-09',
        time: '10:00:00',
        dateTime: '2020-01-01T10:00:00.123+01:00',
        anyURI: 'http://example.org/u',
      },
    };
    const plain = ['a"b\\u0041,\r\n\r\n\x1f é 中 😀', 'long '.repeat(50_000)];
    const objects = Object.entries(typed).map(([type, value]) => `"${value}"^^<${XSD}${type}>`);
    const text = rdf(A, ...objects, ...plain.map((value) => JSON.stringify(value)), '"é"@fr-BE');
    expect(await applyNext(catalogue, 's', [change(A, null, text)])).toEqual([]);
    const values = async () => (await answer(catalogue, 'SELECT ?o { ?s ?p ?o }')).flat().sort();
    expect(await values()).toEqual([...Object.values(typed), ...plain, 'é'].sort());
    await applyNext(catalogue, 's', [change(A, text, null), change('1', null, marc('1', 'T'))]);
    expect(await values()).toEqual(['T', 'http://schema.org/Book']);
  });

  test('infinity and durations are taken, and go when their record goes', async () => {
    const catalogue = await empty();
    const durations = ['P1D', 'PT1H30M', '-PT1.5S', 'P1Y', 'P1Y2M3D'].map((value) => `"${value}"^^<${XSD}duration>`);
    const text = rdf(A, ...durations, `"P7M"^^<${XSD}yearMonthDuration>`, `"-INF"^^<${XSD}double>`);
    expect(await applyNext(catalogue, 's', [change(A, null, text)])).toEqual([]);
    const values = async () => (await answer(catalogue, 'SELECT ?o { ?s ?p ?o }')).flat();
    expect(await values()).toHaveLength(7);
    expect(await values()).toContain('-INF');
    await applyNext(catalogue, 's', [change(A, text, rdf(A, '"x"'))]);
    expect(await values()).toEqual(['x']);
  });

  test('a query saved with a byte order mark is answered', async () => {
    expect(await answer(await empty(), '\ufeffSELECT ?n { VALUES ?n { 1 } }')).toEqual([['1']]);
  });

  test("Virtuoso's way of naming columns is understood", async () => {
    const catalogue = await empty();
    await applyNext(catalogue, 's', [change(A, null, rdf(A, '"x"', '"y"'))]);
    const query =
      'select distinct ?s AS ?who, ?p, COUNT(?o) as ?n, (1 AS ?one), xsd:integer("2") + 1 AS ?three { ?s ?p ?o } GROUP BY ?s ?p';
    expect(await answer(catalogue, query)).toEqual([[A, 'http://example.org/says', '2', '1', '3']]);
  });
}
