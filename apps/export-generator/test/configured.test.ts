import { randomUUID } from 'node:crypto';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasServer, hasTool, sharedServer } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { insert } from './endpoint-faults.ts';
import { EX, marcChange, rdfChange, readCsv, setUp, triplesByRapper } from './setting-up.ts';

const TYPE = '<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>';
const XSD = 'http://www.w3.org/2001/XMLSchema#';

async function onVirtuoso() {
  const { url, graph } = await sharedServer('virtuoso');
  return { MU_SPARQL_ENDPOINT: url, CATALOGUE_GRAPH: graph };
}

describe.for([
  { name: 'embedded', can: true, store: async () => ({ CATALOGUE_GRAPH: `${EX}graph` }) },
  { name: 'on Virtuoso', can: hasServer('virtuoso'), store: onVirtuoso },
])('$name', ({ can, store }) => {
  const it = test.skipIf(!can || !hasTool('rapper'));

  /** Each test has a vocabulary of its own, since a type is looked for in the whole store. */
  async function catalogueOf(records: Record<string, string[]>, given = {}) {
    const settings = await store();
    const place = await setUp({ ...settings, ...given });
    const ns = `${EX}${randomUUID()}/`;
    const spelt = (statement: string) => statement.replace(/^a /, `${TYPE} `).replace(/\bex:(\S+)/g, `<${ns}$1>`);
    const changes = Object.entries(records).map(([id, statements]) => rdfChange(ns + id, ...statements.map(spelt)));
    expect(await place.load('default', changes)).toEqual([]);
    return {
      ...{ ...place, ns, changes },
      types: (...types: object[]) =>
        place.configure({ 'type-export.json': JSON.stringify({ prefixes: { ex: ns }, types }) }),
      query: (text: string) => {
        const query = `PREFIX ex: <${ns}>\n${text.replace('GRAPH', `<${settings.CATALOGUE_GRAPH}>`)}`;
        place.configure({ 'csv-export.sparql': query });
      },
      turtle: (text: string) => triplesByRapper({ text: `@prefix ex: <${ns}> . @prefix xsd: <${XSD}> . ${text}` }),
    };
  }

  it('a resource is exported if it has the required properties and passes the filter', async () => {
    const { run, types, turtle } = await catalogueOf({
      a: ['a ex:Book', 'a ex:Gift', 'ex:year "1854"', 'ex:title "Walden"@en', 'ex:secret "x"'],
      b: ['a ex:Book', 'ex:year "1865"', 'ex:title "Cape Cod"'],
      c: ['a ex:Book', 'ex:title "No year"'],
      d: ['a ex:Map', 'a ex:Gift', 'ex:scale "1:500"', 'ex:secret "x"'],
    });
    const book = {
      type: 'ex:Book',
      requiredProperties: ['ex:year'],
      additionalFilter: 'FILTER(?exyear != "1865") # old',
    };
    types(
      book,
      { ...book, optionalProperties: ['ex:title'] },
      { type: 'ex:Map', requiredProperties: ['ex:scale'], additionalFilter: null },
    );
    const { files } = await run();
    expect(files).toHaveLength(1);
    expect(triplesByRapper({ file: files[0] })).toEqual(
      turtle('ex:a a ex:Book, ex:Gift; ex:year "1854"; ex:title "Walden"@en . ex:d a ex:Map; ex:scale "1:500" .'),
    );
  });

  it('awkward IRIs and values are dumped exactly', async () => {
    const text = 'a "b", \\u0041\r\n\r\né 中 😀';
    const values = [JSON.stringify(text), `"12.3456789012"^^<${XSD}double>`, `"false"^^<${XSD}boolean>`, '"=1+1"'];
    const ids = ['l’eau', 'a–b', '100%[sic]', 'plain'];
    const records = Object.fromEntries(ids.map((id, at) => [id, ['a ex:Thing', `ex:value ${values[at]}`]]));
    const { run, types, query, ns, changes } = await catalogueOf(records);
    types({ type: 'ex:Thing', optionalProperties: ['ex:value'] });
    query('SELECT ?s AS ?thing ?value ?none FROM GRAPH { ?s ex:value ?value } ORDER BY STR(?s)');
    const { files } = await run();
    expect(triplesByRapper({ file: files[0] })).toEqual(
      triplesByRapper({ text: changes.map(({ after }) => after).join('') }),
    );
    expect(readCsv(files[1])).toEqual([
      ['thing', 'value', 'none'],
      [`${ns}100%[sic]`, 'false', ''],
      [`${ns}a–b`, '12.3456789012', ''],
      [`${ns}l’eau`, text, ''],
      [`${ns}plain`, "'=1+1", ''],
    ]);
  });

  it('properties and resources whose IRIs are not ASCII are dumped', async () => {
    const statements = ['a ex:Œuvre', 'ex:créé "1854"', 'ex:題名 "Walden"'];
    const { run, types, changes } = await catalogueOf({ a: statements, 'é[1]': statements, 𠮷: statements });
    types({ type: 'ex:Œuvre', requiredProperties: ['ex:créé'], optionalProperties: ['ex:題名'] });
    expect(triplesByRapper({ file: (await run()).files[0] })).toEqual(
      triplesByRapper({ text: changes.map(({ after }) => after).join('') }),
    );
  });

  it('variables of the configuration do not get mixed up with each other, or with ours', async () => {
    const statements = ['a ex:T', 'ex:a-b "1"', 'ex:ab "2"'];
    const { run, types, changes } = await catalogueOf({ a: statements, b: statements });
    const additionalFilter = '?resource ex:ab ?key, ?count .';
    types({ type: 'ex:T', requiredProperties: ['ex:a-b', 'ex:ab'], additionalFilter });
    expect(triplesByRapper({ file: (await run()).files[0] })).toEqual(
      triplesByRapper({ text: changes.map(({ after }) => after).join('') }),
    );
  });

  it('type-export.js gives the types, and a filter that is made for each export', async () => {
    const { run, configure, turtle, ns, data } = await catalogueOf({
      a: ['a ex:T', 'ex:n "1"'],
      b: ['a ex:T', 'ex:n "2"'],
    });
    const wanted = join(data, 'wanted');
    configure({
      'type-export.js': `import { readFileSync } from 'node:fs';
        export default { prefixes: { ex: '${ns}' }, types: [{ type: 'ex:T', hasDateFilter: true }] };
        export const constructDateFilter = () => \`?resource ex:n "\${readFileSync(${JSON.stringify(wanted)})}" .\`;`,
    });
    for (const [n, id] of ['1a', '2b']) {
      writeFileSync(wanted, n);
      expect(triplesByRapper({ file: (await run()).files[0] })).toEqual(turtle(`ex:${id} a ex:T .`));
    }
    expect((await run()).written).toBe(false);
  });

  it('an empty dump after one that was not fails, and names the graph that holds nothing', async () => {
    const { run, query, listing, settings } = await catalogueOf({ a: ['ex:n "1"'] });
    query('SELECT ?n FROM GRAPH { ?s ex:n ?n }');
    await run();
    const before = listing();
    query('SELECT ?n FROM ex:misspelt { ?s ex:n ?n }');
    await expect(run()).rejects.toThrow(/the graph ex:misspelt, which .*csv-export.sparql reads, holds nothing/);
    expect(listing()).toEqual(before);
    Object.assign(settings, { EXPORT_ALLOW_EMPTY: true });
    expect(readCsv((await run()).files[0])).toEqual([['n']]);
  });

  it('a query or filter that the store refuses is reported with its file and place', async () => {
    const { run, query, types } = await catalogueOf({ a: ['a ex:T'] });
    types({ type: 'ex:T' }, { type: 'ex:T', additionalFilter: 'FILTER(' });
    await expect(run()).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringContaining('type-export.json: types[1]'),
    });
    query('SELECT ?s\nWHERE { ?s ?p ?o ?x ?y ?z }');
    await expect(run()).rejects.toThrow(/csv-export.sparql: .*(line 3|at 3:)/);
  });
});

test.skipIf(!hasServer('virtuoso'))("whole-catalogue dumps from a shared store equal the embedded one's", async () => {
  const settings = await onVirtuoso();
  await insert(settings.MU_SPARQL_ENDPOINT, settings.CATALOGUE_GRAPH, [`<${EX}other> <${EX}says> "not ours" .`]);
  const dumps = [];
  for (const { load, run } of [await setUp(), await setUp(settings)]) {
    await load('books', [marcChange('1', 'Walden'), rdfChange(`${EX}a`, `<${EX}n> "05"^^<${XSD}int>`)]);
    dumps.push((await run()).files.map((file) => readFileSync(file, 'utf8')));
  }
  expect(dumps[0]).toHaveLength(3);
  expect(dumps[1]).toEqual(dumps[0]);
});

test.each([
  ['type-export.json', '{\n"types": [\n{"type": "rdf:Bag",}\n]}', /type-export.json: .* at line 3/],
  [
    'type-export.json',
    '{"types": [{"type": "foaf:Person"}]}',
    /types\[0\]: the prefix of "foaf:Person" is not declared/,
  ],
  ['type-export.json', '{"types": [{"type": "rdf:Bag", "aditionalFilter": ""}]}', /types\[0\]: .*aditionalFilter/],
  ['type-export.json', '{"types": [{"type": "rdf:Bag", "filter": "FILTER(false)"}]}', /write "additionalFilter"/],
  ['type-export.json', '{"types": [{"type": "rdf:Bag", "required": ["rdf:_1"]}]}', /write "requiredProperties"/],
  ['type-export.json', '{"additionalFilter": "FILTER(false)", "types": []}', /top level: .*in an entry of "types"/],
  [
    'type-export.json',
    '{"types": [{"type": "rdf:Bag", "requiredProperties": "x"}]}',
    /types\[0\].requiredProperties: .*array/,
  ],
  ['type-export.json', '{"types": [{"type": "rdf:Bag", "hasDateFilter": true}]}', /constructDateFilter/],
  ['type-export.js', 'export default {', /type-export.js: /],
  ['csv-export.sparql', 'DELETE WHERE { ?s ?p ?o }', /csv-export.sparql: expected a SELECT query, found DELETE/],
  ['csv-export.sparql', Buffer.from('SELECT * { ?s ?p "é" }', 'latin1'), /csv-export.sparql: .*utf-8/],
  ['csv-export.sparql.txt', 'SELECT * {}', /csv-export.sparql.txt is not read/],
  ['Type_Export.JSON', '{"types": []}', /Type_Export.JSON is not read/],
])('a wrong %s is refused: %s', async (name, text, message) => {
  const { run, configure } = await setUp();
  configure({ [name]: text });
  await expect(run()).rejects.toMatchObject({ name: 'UsageError', message: expect.stringMatching(message) });
});

test('a configuration that cannot be found does not publish the whole catalogue', async () => {
  await expect((await setUp({ EXPORT_CONFIG_DIR: 'misspelt' })).run()).rejects.toThrow(/EXPORT_CONFIG_DIR.*misspelt/);
  const { run, data } = await setUp();
  symlinkSync('gone', join(data, 'config', 'type-export.json'));
  await expect(run()).rejects.toThrow(/type-export.json: ENOENT/);
});

test('a configuration saved with a byte order mark and CRLF is read', async () => {
  const { run, load } = await setUp(
    {},
    {
      'csv-export.sparql': '\ufeff# SELECT titles\r\nSELECT ?name\r\n{ ?s <http://schema.org/name> ?name } # LIMIT 0',
      'type-export.json': '\ufeff{"types": [{"type": "<http://schema.org/Book>"}]}\r\n',
    },
  );
  await load('books', [marcChange('1', 'Walden')]);
  const { files } = await run();
  expect(readFileSync(files[0], 'utf8')).toContain('urn:accession:record:books:1');
  expect(readCsv(files[1])).toEqual([['name'], ['Walden']]);
});
