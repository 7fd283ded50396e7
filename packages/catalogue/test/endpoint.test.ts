import { hasServer, sharedServer, startProxy } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { SparqlEndpoint } from '../src/index.ts';
import { catalogueContract, change, marc, rdf } from './contract.ts';
import { endpointContract } from './endpoint-contract.ts';
import { rewritingEndpoint, serve, standardEndpoint } from './endpoints.ts';
import { answer, applyNext, open, write } from './opening.ts';

const id = (n: number) => `http://example.org/${n}`;
const BAD = '"abc"^^<http://www.w3.org/2001/XMLSchema#integer>';

async function newStore() {
  const { url, graph } = await sharedServer('virtuoso');
  return { MU_SPARQL_ENDPOINT: url, CATALOGUE_GRAPH: graph };
}

describe('on a store that keeps to the standard', () => {
  endpointContract(async () => ({
    MU_SPARQL_ENDPOINT: await standardEndpoint(),
    CATALOGUE_GRAPH: 'http://example.org/catalogue',
  }));
});

test('a request that deadlocks is sent again at once, even with no patience for a store that is away', async () => {
  let updates = 0;
  const url = await serve(async (kind) =>
    kind === 'update' && updates++ === 0
      ? { status: 500, body: 'Virtuoso 40001 Error SR172: Transaction deadlocked' }
      : { status: 200, body: '{"head":{"vars":["n"]},"results":{"bindings":[{"n":{"value":"1"}}]}}' },
  );
  await ((await open({ MU_SPARQL_ENDPOINT: url }, 0)).sparql as SparqlEndpoint).update('INSERT DATA {}');
  expect(updates).toBe(2);
});

describe.skipIf(!hasServer('virtuoso'))('on Virtuoso', () => {
  catalogueContract(newStore);
  endpointContract(newStore);

  test('a refused record costs only itself, and keeps its old version', async () => {
    const catalogue = await open(await newStore());
    const numbers = [0, 1, 2, 3, 4, 5, 6];
    await applyNext(
      catalogue,
      's',
      numbers.map((n) => change(id(n), null, rdf(id(n), '"old"'))),
    );
    const many = Array.from({ length: 2500 }, (_, n) => `"${n}"`);
    const objects = (n: number) => ({ 2: ['"new"', BAD], 5: [...many, BAD] })[n] ?? ['"new"'];
    const changes = numbers.map((n) => change(id(n), rdf(id(n), '"old"'), rdf(id(n), ...objects(n))));

    const reason = expect.stringContaining("Invalid integer value converting 'abc'");
    for (const lease of [1, 2]) {
      expect(await catalogue.apply('s', changes, write(2, lease))).toEqual([2, 5].map((index) => ({ index, reason })));
    }
    const words = numbers.map((n) => (n === 2 || n === 5 ? 'old' : 'new'));
    expect(await catalogue.get('s', changes)).toEqual(words.map((word, n) => rdf(id(n), `"${word}"`)));
    expect((await answer(catalogue, 'SELECT ?o { ?s ?p ?o } ORDER BY ?s')).flat()).toEqual(words);
  });

  test('a write of many requests refuses only its bad records, and takes all the others', async () => {
    const settings = await newStore();
    // Requests that are under way at once share one Digest challenge.
    const url = `${settings.MU_SPARQL_ENDPOINT.replace('//', '//dba:dba@')}-auth`;
    const catalogue = await open({ ...settings, MU_SPARQL_ENDPOINT: url });
    const bad = [3, 600, 1199];
    const changes = Array.from({ length: 1200 }, (_, n) =>
      change(id(n), null, rdf(id(n), '"a"', '"b"', bad.includes(n) ? BAD : `"${n}"`)),
    );
    expect((await applyNext(catalogue, 's', changes)).map(({ index }) => index)).toEqual(bad);
    expect(await catalogue.get('s', changes)).toEqual(changes.map(({ after }, n) => (bad.includes(n) ? null : after)));
    expect(await answer(catalogue, 'SELECT (COUNT(*) AS ?n) { ?s ?p ?o }')).toEqual([[String(3 * 1197)]]);
  });

  test('a record that a cut answer leaves out is asked for again, and never passes for one that is not held', async () => {
    const settings = await newStore();
    const ids = Array.from({ length: 12 }, (_, n) => String(n));
    const held = ids.filter((_, n) => n % 3 > 0);
    const made = (id: string) => ({ ...change(id, null, marc(id, 'Edda')), keys: { match: `m${id}`, numbers: [id] } });
    await applyNext(await open(settings), 's', held.map(made));
    let cap = 3;
    const capped = await rewritingEndpoint(settings.MU_SPARQL_ENDPOINT, (body) => {
      const json = JSON.parse(body);
      json.results.bindings.splice(cap);
      return JSON.stringify(json);
    });
    const catalogue = await open({ ...settings, MU_SPARQL_ENDPOINT: capped });
    const ways = [
      (id: string) => ({ format: 'marc', id }),
      (id: string) => ({ by: 'match', key: `m${id}` }),
      (id: string) => ({ by: 'number', key: id }),
    ];
    for (const way of ways) {
      cap = 3;
      const found = await catalogue.find('s', ids.map(way));
      expect(found.map((records) => records.map(({ id }) => id))).toEqual(
        ids.map((id) => (held.includes(id) ? [id] : [])),
      );
      cap = 0;
      await expect(catalogue.find('s', ids.map(way))).rejects.toThrow('gives no row');
    }
  });

  test('a store that is away is waited for, and is never taken for a refusal', async () => {
    const settings = await newStore();
    const proxy = await startProxy(settings.MU_SPARQL_ENDPOINT);
    onTestFinished(proxy.close);
    const through = { ...settings, MU_SPARQL_ENDPOINT: proxy.url };
    const [patient, hasty] = [await open(through), await open(through, 0)];
    proxy.refuse();
    const changes = [change(id(1), null, rdf(id(1), '"x"'))];
    const applied = patient.apply('s', changes, write(1));
    await expect(hasty.apply('s', changes, write(1))).rejects.toThrow('cannot be reached');
    proxy.resume();
    expect(await applied).toEqual([]);

    const timed = await open({ ...through, SPARQL_TIMEOUT_SECONDS: '1' });
    proxy.stall();
    await expect(timed.count()).rejects.toThrow('SPARQL_TIMEOUT_SECONDS');
  });

  test('credentials come from the URL, and stay out of errors', async () => {
    const settings = await newStore();
    const as = (user: string) =>
      open({ ...settings, MU_SPARQL_ENDPOINT: `${settings.MU_SPARQL_ENDPOINT.replace('//', `//${user}@`)}-auth` });
    const catalogue = await as('dba:dba');
    expect(await applyNext(catalogue, 's', [change(id(1), null, rdf(id(1), '"x"'))])).toEqual([]);
    expect(catalogue.location).toBe(`${settings.MU_SPARQL_ENDPOINT}-auth, graph <${settings.CATALOGUE_GRAPH}>`);
    expect(catalogue.isEmbedded).toBe(false);
    await expect(as('dba:secret')).rejects.toThrow(/^(?!.*secret).* answered 401/);
  });

  test('a catalogue in a newer format is refused by name', async () => {
    const settings = await newStore();
    const own = `<urn:accession:store:${encodeURIComponent(settings.CATALOGUE_GRAPH)}>`;
    const endpoint = (await open(settings)).sparql as SparqlEndpoint;
    await endpoint.update(`INSERT DATA { GRAPH ${own} { ${own} <urn:accession:store:formatVersion> 99 } }`);
    await expect(open(settings)).rejects.toThrow(/the catalogue <.*> at .* has format version 99/);
  });
});
