import { createCipheriv } from 'node:crypto';
import { rdfRecordOf, recordText } from '@accession/records';
import { collect } from '@accession/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Change } from '../src/index.ts';
import { answer, open } from './opening.ts';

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
      expect(await catalogue.apply('s', [next])).toEqual([]);
      expect(await catalogue.get('s', [next])).toEqual([versions[step]]);
      expect(await catalogue.count()).toBe(versions[step] === null ? 0 : 1);
    }
  });

  test('texts come back exactly, in the order asked, after the store is opened again', async () => {
    const settings = await newStore();
    const changes = [
      change('controls', null, marc('controls', 'a\0b\x1f\x7f\r\n\t"\\u0041 é e\u0301 中 😀 \ufeff\uffff')),
      change(A, null, rdf(A, '"05"^^<http://www.w3.org/2001/XMLSchema#int>', '"colour"@en-GB')),
      change(`long ${'é'.repeat(200)}`, null, marc('long', 'A long id')),
    ];
    expect(await (await open(settings)).apply('s', changes)).toEqual([]);
    const asked = [changes[2], change('absent', null, null), changes[0], changes[1]];
    expect(await (await open(settings)).get('s', asked)).toEqual(asked.map(({ after }) => after));
    expect((await collect((await open(settings)).records()))[0].text).toBe(changes[0].after);
  });

  test('sources and formats keep their records apart', async () => {
    const catalogue = await empty();
    await catalogue.apply('one', [
      change(A, null, rdf(A, '"one"')),
      { ...change(A, null, marc(A, 'M')), format: 'marc' },
    ]);
    await catalogue.apply('one/two é', [change(A, null, rdf(A, '"two"'))]);
    await catalogue.apply('one', [change(A, rdf(A, '"one"'), null)]);

    expect(await catalogue.get('one/two é', [{ format: 'rdf', id: A }])).toEqual([rdf(A, '"two"')]);
    expect(await collect(catalogue.records({ source: 'one' }))).toEqual([
      { source: 'one', format: 'marc', id: A, text: marc(A, 'M') },
    ]);
    const filters = [{}, { source: 'one' }, { format: 'rdf' }, { source: 'one', format: 'rdf' }] as const;
    expect(await Promise.all(filters.map((filter) => catalogue.count(filter)))).toEqual([2, 1, 1, 0]);
  });

  test('records come in order of source, format and id, by their UTF-8 bytes', async () => {
    const catalogue = await empty();
    const ids = [...new Set(fc.sample(fc.string({ unit: 'grapheme', minLength: 1 }), { seed: 5, numRuns: 40 }))];
    const changes = ids.map((id) => change(id, null, marc(id, 'T')));
    for (const source of ['b', 'a b', 'a']) await catalogue.apply(source, [change(A, null, rdf(A, '"x"')), ...changes]);

    const sorted = [...ids.sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))), A];
    expect((await collect(catalogue.records())).map(({ source, id }) => [source, id])).toEqual(
      ['a', 'a b', 'b'].flatMap((source) => sorted.map((id) => [source, id])),
    );
  });

  test('a record that is there throughout comes once, whatever changes meanwhile', async () => {
    const catalogue = await empty();
    const ids = Array.from({ length: 1200 }, (_, n) => `${A}${1000 + n}`);
    await catalogue.apply(
      's',
      ids.map((id) => change(id, null, rdf(id, '"old"'))),
    );
    const [gone, stay] = [[...ids.slice(0, 5), ...ids.slice(-5)], ids.slice(5, -5)];

    const seen: string[] = [];
    for await (const { id } of catalogue.records()) {
      if (seen.push(id) !== 20) continue;
      await catalogue.apply('s', [
        ...gone.map((id) => change(id, rdf(id, '"old"'), null)),
        ...[stay[0], stay[1100]].map((id) => change(id, rdf(id, '"old"'), rdf(id, '"new"'))),
      ]);
    }
    expect(seen.filter((id) => !gone.includes(id))).toEqual(stay);
  });

  test('applying the same changes again is harmless', async () => {
    const catalogue = await empty();
    await catalogue.apply('s', [change('1', null, marc('1', 'Old')), change('2', null, marc('2', 'Old'))]);
    const changes = [
      change('1', marc('1', 'Old'), marc('1', 'New')),
      change('2', marc('2', 'Old'), null),
      change('3', null, marc('3', 'New')),
    ];
    for (const _ of [1, 2]) expect(await catalogue.apply('s', changes)).toEqual([]);
    expect((await collect(catalogue.records())).map(({ text }) => text)).toEqual([marc('1', 'New'), marc('3', 'New')]);
  });

  test('the revision moves with every change, and only then', async () => {
    const catalogue = await empty();
    const marks = [await catalogue.revision()];
    for (const next of [change('1', null, marc('1', 'T')), change('1', marc('1', 'T'), null)]) {
      await catalogue.apply('s', [next]);
      marks.push(await catalogue.revision());
    }
    await catalogue.apply('s', []);
    expect(new Set(marks).size).toBe(3);
    expect(await catalogue.revision()).toBe(marks[2]);
  });

  test('a record of 15 MiB that does not compress is kept, and replaced', async () => {
    const catalogue = await empty();
    const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(
      Buffer.alloc(11.25 * 2 ** 20),
    );
    const fields = [{ tag: '009', value: noise.toString('base64') }];
    const large = recordText({ format: 'marc', id: '1', data: { leader: '00000nam a2200000 a 4500', fields } });
    for (const next of [change('1', null, large), change('1', large, marc('1', 'Small'))]) {
      expect(await catalogue.apply('s', [next])).toEqual([]);
      expect((await catalogue.get('s', [next]))[0] === next.after).toBe(true);
      expect((await collect(catalogue.records()))[0].text === next.after).toBe(true);
    }
  });

  test('SPARQL sees each source in its graph, and all together', async () => {
    const settings = { CATALOGUE_GRAPH: 'http://example.org/catalogue', ...(await newStore()) };
    const catalogue = await open(settings);
    await catalogue.apply('default', [change(A, null, rdf(A, '"one"'))]);
    await catalogue.apply('a b', [change('1', null, marc('1', 'Walden'))]);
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
    await writer.apply('s', [change(`${A}2`, null, rdf(`${A}2`, `<${A}>`))]);
    for (let step = 1; step < versions.length; step++) {
      await writer.apply('s', [change(A, versions[step - 1], versions[step])]);
      const literals = await answer(reader, 'SELECT ?o { ?s ?p ?o FILTER isLiteral(?o) }');
      expect(literals.flat().sort()).toEqual(expected[step]);
    }
  });

  test('values of every common type come back, and go when their record goes', async () => {
    const catalogue = await empty();
    const typed = {
      ...{ double: '12.3456789012', float: '1.1', boolean: 'false', decimal: '1.5', string: 'text' },
      ...{ date: '1854-08-09', dateTime: '2020-01-01T10:00:00.123+01:00', anyURI: 'http://example.org/u' },
    };
    const plain = ['a"b\\u0041,\r\n\r\n\x1f é 中 😀', 'long '.repeat(50_000)];
    const objects = Object.entries(typed).map(([type, value]) => `"${value}"^^<${XSD}${type}>`);
    const text = rdf(A, ...objects, ...plain.map((value) => JSON.stringify(value)), '"é"@fr-BE');
    expect(await catalogue.apply('s', [change(A, null, text)])).toEqual([]);
    const values = async () => (await answer(catalogue, 'SELECT ?o { ?s ?p ?o }')).flat().sort();
    expect(await values()).toEqual([...Object.values(typed), ...plain, 'é'].sort());
    await catalogue.apply('s', [change(A, text, null), change('1', null, marc('1', 'T'))]);
    expect(await values()).toEqual(['T', 'http://schema.org/Book']);
  });

  test('infinity and durations are taken, and go when their record goes', async () => {
    const catalogue = await empty();
    const durations = ['P1D', 'PT1H30M', '-PT1.5S', 'P1Y', 'P1Y2M3D'].map((value) => `"${value}"^^<${XSD}duration>`);
    const text = rdf(A, ...durations, `"P7M"^^<${XSD}yearMonthDuration>`, `"-INF"^^<${XSD}double>`);
    expect(await catalogue.apply('s', [change(A, null, text)])).toEqual([]);
    const values = async () => (await answer(catalogue, 'SELECT ?o { ?s ?p ?o }')).flat();
    expect(await values()).toHaveLength(7);
    expect(await values()).toContain('-INF');
    await catalogue.apply('s', [change(A, text, rdf(A, '"x"'))]);
    expect(await values()).toEqual(['x']);
  });

  test('a query saved with a byte order mark is answered', async () => {
    expect(await answer(await empty(), '\ufeffSELECT ?n { VALUES ?n { 1 } }')).toEqual([['1']]);
  });

  test("Virtuoso's way of naming columns is understood", async () => {
    const catalogue = await empty();
    await catalogue.apply('s', [change(A, null, rdf(A, '"x"', '"y"'))]);
    const query =
      'select distinct ?s AS ?who, ?p, COUNT(?o) as ?n, (1 AS ?one), xsd:integer("2") + 1 AS ?three { ?s ?p ?o } GROUP BY ?s ?p';
    expect(await answer(catalogue, query)).toEqual([[A, 'http://example.org/says', '2', '1', '3']]);
  });
}
