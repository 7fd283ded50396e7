import { randomUUID } from 'node:crypto';
import { collect, hasServer, sharedServer, startProxy } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { SparqlEndpoint } from '../src/index.ts';
import { catalogueContract, change, rdf } from './contract.ts';
import { answer, open } from './opening.ts';

const id = (n: number) => `http://example.org/${n}`;
const BAD = '"abc"^^<http://www.w3.org/2001/XMLSchema#integer>';

async function newStore() {
  const { url, graph } = await sharedServer('virtuoso');
  return { MU_SPARQL_ENDPOINT: url, CATALOGUE_GRAPH: graph };
}

describe.skipIf(!hasServer('virtuoso'))('on Virtuoso', () => {
  catalogueContract(newStore);

  test('a refused record costs only itself, and keeps its old version', async () => {
    const catalogue = await open(await newStore());
    const numbers = [0, 1, 2, 3, 4, 5, 6];
    await catalogue.apply(
      's',
      numbers.map((n) => change(id(n), null, rdf(id(n), '"old"'))),
    );
    const many = Array.from({ length: 2500 }, (_, n) => `"${n}"`);
    const objects = (n: number) => ({ 2: ['"new"', BAD], 5: [...many, BAD] })[n] ?? ['"new"'];
    const changes = numbers.map((n) => change(id(n), rdf(id(n), '"old"'), rdf(id(n), ...objects(n))));

    const reason = expect.stringContaining("Invalid integer value converting 'abc'");
    expect(await catalogue.apply('s', changes)).toEqual([2, 5].map((index) => ({ index, reason })));
    const words = numbers.map((n) => (n === 2 || n === 5 ? 'old' : 'new'));
    expect(await catalogue.get('s', changes)).toEqual(words.map((word, n) => rdf(id(n), `"${word}"`)));
    expect((await answer(catalogue, 'SELECT ?o { ?s ?p ?o } ORDER BY ?s')).flat()).toEqual(words);
  });

  test('after a crash at any request, every record is whole, and the same changes end the same', async () => {
    const long = (word: string) => `"${word} ${Array.from({ length: 4000 }, () => randomUUID()).join('')}"`;
    const [old, next] = [rdf(id(1), long('old')), rdf(id(1), long('new'))];
    const changes = [
      change(id(1), old, next),
      change(id(2), rdf(id(2), '"old"'), null),
      change(id(3), null, rdf(id(3), '"new"')),
    ];
    for (let allowed = 0, crashed = true; crashed; allowed++) {
      const settings = await newStore();
      const [dying, catalogue] = [await open(settings), await open(settings)];
      await catalogue.apply('s', [change(id(1), null, old), change(id(2), null, rdf(id(2), '"old"'))]);
      const endpoint = dying.sparql as SparqlEndpoint;
      const update = endpoint.update.bind(endpoint);
      let left = allowed;
      endpoint.update = (text) => (left-- > 0 ? update(text) : Promise.reject(new Error('crash')));
      crashed = await dying.apply('s', changes).then(
        () => false,
        () => true,
      );
      expect([old, next]).toContain((await catalogue.get('s', changes))[0]);

      await catalogue.apply('s', changes);
      expect((await collect(catalogue.records())).map(({ text }) => text)).toEqual([next, changes[2].after]);
      expect(await answer(catalogue, 'SELECT (SUBSTR(?o, 1, 3) AS ?w) { ?s ?p ?o }')).toEqual([['new'], ['new']]);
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
    const applied = patient.apply('s', changes);
    await expect(hasty.apply('s', changes)).rejects.toThrow('cannot be reached');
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
    expect(await (await as('dba:dba')).apply('s', [change(id(1), null, rdf(id(1), '"x"'))])).toEqual([]);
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
