import { randomUUID } from 'node:crypto';
import { hasServer, hasTool, type Server, sharedServer, startServer } from '@accession/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Answer, ask, type Fault, faultyEndpoint, insert, rowsOf, withRows } from './endpoint-faults.ts';
import { EX, marcChange, readCsv, setUp, triplesByRapper } from './setting-up.ts';

const range = (length: number) => Array.from({ length }, (_, n) => n);
const padded = (n: number) => String(n).padStart(5, '0');

/** That many things in a graph of their own, behind an endpoint that can be made faulty. */
async function things(real: string, count: number, value = (n: number) => `"${padded(n)}"`) {
  const ns = `${EX}${randomUUID()}/`;
  const statement = (n: number) => `<${ns}${padded(n)}> a <${ns}Thing> ; <${ns}value> ${value(n)} .`;
  await insert(real, ns, range(count).map(statement));
  const endpoint = await faultyEndpoint(real);
  const place = await setUp({ MU_SPARQL_ENDPOINT: endpoint.url, CATALOGUE_GRAPH: ns });
  const query = (text: string) => `PREFIX : <${ns}> ${text.replace('{', 'FROM : {')}`;
  const types = [{ type: `<${ns}Thing>`, optionalProperties: [`<${ns}value>`] }];
  return {
    ...{ ...place, ns, endpoint, statement, query },
    all: () => triplesByRapper({ text: range(count).map(statement).join('\n') }),
    async turtle() {
      place.configure({ 'type-export.json': JSON.stringify({ types }) });
      return triplesByRapper({ file: (await place.run()).files[0] });
    },
    async csv(text = 'SELECT ?s ?value { ?s :value ?value } ORDER BY ?s') {
      place.configure({ 'csv-export.sparql': query(text) });
      return readCsv((await place.run()).files.at(-1)).slice(1);
    },
  };
}

describe.skipIf(!hasServer('virtuoso') || !hasTool('rapper'))('on Virtuoso', () => {
  let capped: Server<'virtuoso'>;
  let usual: string;
  beforeAll(async () => {
    [capped, { url: usual }] = await Promise.all([
      startServer('virtuoso', { resultSetMaxRows: 10 }),
      sharedServer('virtuoso'),
    ]);
  });
  afterAll(() => capped.stop());

  test('with a row cap of 10, Turtle is complete, also for one resource with more triples than that', async () => {
    const many = range(25)
      .flatMap((n) => [`"v${n}"`, `"v${n}"@en`, `"v${n}"@fr`])
      .join(', ');
    const { turtle, all, endpoint } = await things(capped.url, 25, (n) => (n === 7 ? many : `"${n}"`));
    expect(await turtle()).toEqual(all());
    expect([...endpoint.sudo]).toEqual(['true']);
  });

  test.each([
    ['keeps its order', 0],
    ['changes its order once', 1],
  ])('with a row cap of 10, a store that %s need not sort the resources of the Turtle', async (_, changes) => {
    const { turtle, all, endpoint } = await things(capped.url, 25);
    const pages: string[] = [];
    endpoint.fault = (request, forward) => {
      const isChanged = /OFFSET|accessionKey/.test(request) && pages.push(request) <= changes;
      return forward(
        isChanged ? request.replace(/OFFSET.*LIMIT \d+/, 'ORDER BY MD5(STR(?resource)) LIMIT 10') : request,
      );
    };
    expect(await turtle()).toEqual(all());
    expect(pages.filter((page) => page.includes('OFFSET 0 ') && !page.includes('ORDER BY'))).toHaveLength(1 + changes);
    expect(pages.filter((page) => page.includes('accessionKey'))).toEqual([]);
  });

  test('with a row cap of 10, the whole catalogue is complete', async () => {
    const { load, run } = await things(capped.url, 0);
    await load(
      'books',
      range(25).map((n) => marcChange(padded(n), 'Walden')),
    );
    expect(
      readCsv((await run()).files[1])
        .slice(1)
        .map((row) => row[2]),
    ).toEqual(range(25).map(padded));
  });

  test('a value with a quote, a comma, CRLF and a blank line is exact, also as the last row of a page', async () => {
    const text = (n: number) => `${n} "a", b\r\n\r\nc\r\n`;
    const { csv } = await things(capped.url, 25, (n) => JSON.stringify(text(n)));
    expect((await csv()).map(([, value]) => value)).toEqual(range(25).map(text));
  });

  test.each([
    'SELECT ?value { ?s :value ?value } ORDER BY DESC(?value)',
    'SELECT DISTINCT ?value { ?s :value ?value } ORDER BY ?value',
    'SELECT ?value AS ?v { ?s :value ?value } ORDER BY DESC(?s) LIMIT 23 OFFSET 4',
    'SELECT ?value (COUNT(*) AS ?n) { ?s :value ?value } GROUP BY ?value ORDER BY DESC(?n) ?value',
    'SELECT ?value (MIN(STR(?s)) AS ?first) { ?s :value ?value } GROUP BY ?value ORDER BY DESC(COUNT(*)) ?value',
    'SELECT * { ?s :value ?value FILTER(?value != "} LIMIT 1") } ORDER BY ?s # ORDER BY nothing',
  ])('with a row cap of 10, this gives what Virtuoso answers in one piece: %s', async (text) => {
    const value = (n: number) => `"${n < 25 ? 'equal' : n % 17}"`;
    const { csv, query, ns, statement } = await things(capped.url, 60, value);
    await insert(usual, ns, range(60).map(statement));
    const whole = await rowsOf(usual, query(text));
    expect(whole.length).toBeGreaterThan(10);
    expect(await csv(text)).toEqual(whole);
  });

  test('long values that begin alike are sorted, paged and dumped', async () => {
    const text = (n: number) => `${'the same beginning, '.repeat(n % 2 ? 3 : 2000)}é${padded(n)}`;
    const { csv, turtle, all } = await things(capped.url, 30, (n) => `"${text(n)}"`);
    expect(await turtle()).toEqual(all());
    for (const order of ['?s', '?value']) {
      const rows = await csv(`SELECT ?s ?value { ?s :value ?value } ORDER BY ${order}`);
      expect(rows.map(([, value]) => value).sort()).toEqual(range(30).map(text).sort());
    }
  });

  test('a LIMIT past what Virtuoso sorts is no fault', async () => {
    const { csv } = await things(usual, 3);
    expect(await csv('SELECT ?value { ?s :value ?value } ORDER BY ?s LIMIT 50000')).toEqual(
      range(3).map((n) => [padded(n)]),
    );
  });

  test('10,001 sorted rows each come once', async () => {
    const { csv, turtle, all } = await things(usual, 10_001);
    expect(await turtle()).toEqual(all());
    expect((await csv()).map(([, value]) => value)).toEqual(range(10_001).map(padded));
  });

  test('blank nodes, and IRIs that no query can spell, are dumped', async () => {
    const { turtle, ns } = await things(usual, 0);
    for (const subject of ['?any', `\`IRI("${ns}a b>")\``]) {
      const node = subject.replace('?any', '_:b');
      await ask(
        usual,
        `INSERT { GRAPH <${ns}> { ${node} a <${ns}Thing> ; <${ns}value> "x" } } WHERE { BIND(1 AS ?one) }`,
        'update',
      );
    }
    const subjects = (await turtle()).map((line) => line.replace(/^_:.*/, 'blank').split(' ')[0]);
    expect(subjects).toEqual([`<${ns}a%20b%3E>`, `<${ns}a%20b%3E>`, 'blank', 'blank']);
  });

  test('an endpoint that reshuffles unsorted results gives each row once', async () => {
    const { csv, turtle, all, endpoint } = await things(capped.url, 35);
    // Virtuoso would not sort as far as an offset and a whole page reach.
    const shuffled = (request: string) =>
      request.replace(/(OFFSET|LIMIT) \d+|$/, ' ORDER BY RAND() $&').replace('LIMIT 10000', 'LIMIT 100');
    endpoint.fault = (request, forward) => forward(/ORDER BY|COUNT/.test(request) ? request : shuffled(request));
    expect(await turtle()).toEqual(all());
    expect((await csv('SELECT ?value { ?s :value ?value }')).flat().sort()).toEqual(range(35).map(padded));
  });

  const hasData = (request: string) => /value>|:value/.test(request) && !/COUNT|LIMIT 0/.test(request);
  const spoil =
    (change: (answer: Answer) => Answer): Fault =>
    (request, forward) =>
      hasData(request) ? forward().then(change) : forward();

  describe.each(['turtle', 'csv'] as const)('%s', (format) => {
    test.each([
      ['206', spoil((answer) => ({ ...answer, status: 206 })), 'only a part'],
      ['X-SQL-State: S1TAT', spoil((answer) => ({ ...answer, headers: { 'X-SQL-State': 'S1TAT' } })), 'only a part'],
      ['half of its JSON', spoil((answer) => ({ ...answer, body: answer.body.slice(0, 200) })), 'not whole'],
      ['no rows, and no word of it', spoil((answer) => withRows(answer, () => [])), 'the store counts'],
    ])('an endpoint that answers with %s fails the export, and the last good dump stays', async (_, fault, message) => {
      const place = await things(usual, 25);
      await place[format]();
      const before = place.listing();
      place.endpoint.fault = fault;
      await expect(place[format]()).rejects.toThrow(message);
      expect(place.listing()).toEqual(before);
    });
  });

  test('a store that changes between all requests gives once what was there throughout', async () => {
    const { turtle, csv, endpoint, statement, ns } = await things(capped.url, 80);
    const passing = range(80).filter((n) => n % 4 === 0);
    let requests = 0;
    endpoint.fault = async (_, forward) => {
      const n = requests++;
      await insert(capped.url, ns, [statement(passing[(n * 7) % 20])], Math.floor(n / 20) % 2 ? 'INSERT' : 'DELETE');
      return forward();
    };
    const staying = range(80)
      .filter((n) => !passing.includes(n))
      .map(padded);
    const stayed = (values: string[]) => values.filter((value) => staying.includes(value));
    expect(stayed((await turtle()).map((line) => line.split('"')[1]))).toEqual(staying);
    expect(stayed((await csv()).map(([, value]) => value))).toEqual(staying);
  });
});
