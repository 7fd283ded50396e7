import oxigraph from 'oxigraph';
import { expect, test } from 'vitest';
import { rowsInSlices } from '../src/oxigraph/slices.ts';
import { parseResults } from '../src/sparql/parse-results.ts';
import { SelectQuery } from '../src/sparql/select-query.ts';

const NUMBERS = Array.from({ length: 1000 }, (_, number) => number);
const triples = new oxigraph.Store();
triples.load(NUMBERS.map((number) => `<urn:x:${number}> <urn:x:is> ${number} .`).join(''), { format: 'text/turtle' });

/** Asks Oxigraph, with a first slice of ten rows. */
async function ask(text) {
  let requests = 0;
  const query = async (slice) => {
    requests++;
    return parseResults(triples.query(slice, { results_format: 'json' }));
  };
  const numbers = [];
  for await (const { rows } of rowsInSlices({ pageRows: 10, query }, new SelectQuery(text), {})) {
    numbers.push(...rows.map(({ n }) => Number(n.value)));
  }
  return { numbers, requests };
}

test.each([
  'SELECT ?n { ?s ?p ?n }',
  'SELECT DISTINCT ?n { [] ?p ?n . ?t ?q ?n }',
  'SELECT (MAX(?o) AS ?n) { ?s ?p ?o } GROUP BY ?s',
  'SELECT ?n { ?s ?p ?n } ORDER BY ?p',
  'SELECT ?n { ?s ?p ?n } ORDER BY RAND()',
])('a hundred pages of rows come once each, in at most ten requests: %s', async (text) => {
  const { numbers, requests } = await ask(text);
  expect(numbers.toSorted((a, b) => a - b)).toEqual(NUMBERS);
  expect(requests).toBeLessThanOrEqual(10);
});

test.each([
  ['', 0, 1000],
  ['OFFSET 7 LIMIT 333', 7, 340],
  ['LIMIT 11', 0, 11],
  ['OFFSET 990', 990, 1000],
  ['LIMIT 500 OFFSET 900', 900, 1000],
  ['OFFSET 2000', 0, 0],
])('the order holds across slices, with "%s"', async (slice, from, to) => {
  expect((await ask(`SELECT ?n { ?s ?p ?n } ORDER BY ?n ${slice}`)).numbers).toEqual(NUMBERS.slice(from, to));
});
