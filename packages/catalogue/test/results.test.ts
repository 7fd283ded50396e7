import { collect, hasServer, sharedServer } from '@accession/testing';
import { expect, test } from 'vitest';
import { Selector, SelectQuery, type SparqlEndpoint, XSD } from '../src/index.ts';
import { parseResults } from '../src/sparql/parse-results.ts';
import { rewritingEndpoint, standardEndpoint } from './endpoints.ts';
import { open } from './opening.ts';

const TERMS = Object.entries({ boolean: 'false', double: '12.3456789012', float: '1.1', integer: '1' }).map(
  ([type, value]) => ({ type: 'literal', datatype: XSD + type, value }),
);

async function storedTerms(url: string, graph: string) {
  const endpoint = (await open({ MU_SPARQL_ENDPOINT: url, CATALOGUE_GRAPH: graph })).sparql as SparqlEndpoint;
  const triples = TERMS.map(({ datatype, value }) => `<${graph}> <${datatype}> "${value}"^^<${datatype}> .`);
  await endpoint.update(`INSERT DATA { GRAPH <${graph}> { ${triples.join('\n')} } }`);
  const query = new SelectQuery(`SELECT ?p ?o FROM <${graph}> { ?s ?p ?o } ORDER BY STR(?p)`);
  return (await collect(new Selector(endpoint).rows(query))).flatMap(({ rows }) => rows.map(({ o }) => o));
}

test.skipIf(!hasServer('virtuoso')).each(['typed-literal', 'literal'])(
  'values are exact from a Virtuoso that says %s',
  async (type) => {
    const { url, graph } = await sharedServer('virtuoso');
    const rewriting = await rewritingEndpoint(url, (body) =>
      body.replace(/"(typed-)?literal", "datatype"/g, `"${type}", "datatype"`),
    );
    expect(await storedTerms(rewriting, graph)).toEqual(TERMS);
  },
);

test('another store is asked for its doubles only once', async () => {
  const answers: string[] = [];
  const watched = await rewritingEndpoint(await standardEndpoint(), (body) => {
    answers.push(body);
    return body;
  });
  expect(await storedTerms(watched, 'http://example.org/graph')).toEqual(TERMS);
  expect(answers.filter((body) => body.includes('12.3456789012'))).toHaveLength(1);
});

test("another store's spelling of a boolean is kept", () => {
  const bindings = [{ b: { type: 'literal', datatype: `${XSD}boolean`, value: '1' } }];
  expect(parseResults(JSON.stringify({ head: { vars: ['b'] }, results: { bindings } })).rows).toEqual(bindings);
});
