import { randomUUID } from 'node:crypto';
import { collect } from '@accession/testing';
import { expect, test } from 'vitest';
import { type Catalogue, OutOfStep, type SparqlEndpoint } from '../src/index.ts';
import { change, marc, rdf } from './contract.ts';
import { answer, applyNext, open, stateOf, write } from './opening.ts';

const id = (n: number) => `http://example.org/${n}`;
const says = (n: number, word: string) => rdf(id(n), `"${word}"`);
/** A text of two pieces. */
const long = (word: string) => says(1, `${word} ${Array.from({ length: 4000 }, () => randomUUID()).join('')}`);
const ownGraph = (settings) => `<urn:accession:store:${encodeURIComponent(settings.CATALOGUE_GRAPH)}>`;

type Send = (text: string) => Promise<void>;

function intercept(catalogue: Catalogue, instead: (text: string, send: Send) => Promise<void>) {
  const endpoint = catalogue.sparql as SparqlEndpoint;
  const send = endpoint.update.bind(endpoint);
  endpoint.update = (text) => instead(text, send);
}

/** Holds back one of its updates, counted from 0, until `release`. */
function stall(catalogue: Catalogue, number: number) {
  let [left, release] = [number, () => {}];
  const reached = new Promise<true>((resolve) => {
    intercept(catalogue, async (text, send) => {
      if (left-- === 0) {
        resolve(true);
        await new Promise<void>((released) => {
          release = released;
        });
      }
      return send(text);
    });
  });
  return { reached, release: () => release() };
}

/** Lets that many operations through, so the crash may come in the middle of a request. */
function crashAfter(catalogue: Catalogue, operations: number) {
  let left = operations;
  intercept(catalogue, async (text, send) => {
    const all = text.split(' ;\n');
    const allowed = all.slice(0, Math.max(left, 0));
    left -= all.length;
    if (allowed.length > 0) await send(allowed.join(' ;\n'));
    if (left < 0) throw new Error('crash');
  });
}

const crashes = (work: Promise<unknown>) =>
  work.then(
    () => false,
    (error) => error.message === 'crash' || Promise.reject(error),
  );

/** What an adapter must do whose writes are many requests. `newStore` gives the settings of an empty store. */
export function endpointContract(newStore: () => Promise<Record<string, string>>) {
  const [old, next] = [long('old'), long('new')];
  const first = [change(id(1), null, old), change(id(2), null, says(2, 'old'))];
  const second = [change(id(1), old, next), change(id(2), says(2, 'old'), null), change(id(3), null, says(3, 'new'))];

  test('opening and reading write nothing', async () => {
    const settings = await newStore();
    const catalogue = await open(settings);
    const updates: string[] = [];
    intercept(catalogue, async (text) => void updates.push(text));
    await Promise.all([catalogue.readMarks(), catalogue.sources(), catalogue.revision(), catalogue.get('s', first)]);
    await expect(catalogue.apply('s', first, write(2))).rejects.toThrow(OutOfStep);
    expect(updates).toEqual([]);
    expect(await answer(catalogue, `ASK FROM ${ownGraph(settings)} { ?s ?p ?o }`)).toEqual([['false']]);
  });

  test('after a crash at any point, every record is whole, the mark is true, and a redo ends the same', async () => {
    const seen = new Set<string>();
    for (let allowed = 0, crashed = true; crashed; allowed++) {
      const settings = await newStore();
      const [dying, catalogue] = [await open(settings), await open(settings)];
      await catalogue.apply('s', first, write(1));
      crashAfter(dying, allowed);
      crashed = await crashes(dying.apply('s', second, write(2)));

      const { step, whole } = (await catalogue.readMarks()).marks.get('s');
      const texts = await catalogue.get('s', second);
      seen.add(`${step} ${whole}`);
      expect([old, next]).toContain(texts[0]);
      if (whole) expect(texts).toEqual(second.map(({ before, after }) => (step === 1 ? before : after)));
      else await expect(catalogue.apply('s', [], write(3, 2))).rejects.toMatchObject({ name: 'OutOfStep' });

      await catalogue.apply('s', second, write(2, 2));
      expect((await collect(catalogue.records())).map(({ text }) => text)).toEqual([next, second[2].after]);
      expect(await answer(catalogue, 'SELECT (SUBSTR(?o, 1, 3) AS ?w) { ?s ?p ?o }')).toEqual([['new'], ['new']]);
    }
    expect([...seen]).toEqual(['1 true', '2 false', '2 true']);
  });

  test('a writer that wakes at any request changes nothing of what another has written since', async () => {
    // Virtuoso refuses the last record, so its clean-up is among the requests.
    const bad = rdf(id(4), '"kept"', '"abc"^^<http://www.w3.org/2001/XMLSchema#integer>');
    const changes = [...second, change(id(4), null, bad)];
    for (let number = 0; ; number++) {
      const settings = await newStore();
      const [frozen, catalogue] = [await open(settings), await open(settings)];
      await catalogue.restore('s', first);
      const { reached, release } = stall(frozen, number);
      const late = frozen.apply('s', changes, write(1, 1));
      if ((await Promise.race([reached, late])) !== true) return expect(number).toBeGreaterThan(8);

      const isRefused = (await catalogue.apply('s', changes, write(1, 2))).length > 0;
      const back = second.map(({ id, before, after }) => change(id, after, before));
      await catalogue.apply('s', [...back, change(id(4), isRefused ? null : bad, says(4, 'kept'))], write(2, 2));
      const revision = await catalogue.revision();
      release();
      await expect(late).rejects.toMatchObject({ name: 'OutOfStep' });

      const texts = [old, says(2, 'old'), says(4, 'kept')];
      expect(await stateOf(catalogue)).toEqual({
        standing: { identity: null, marks: new Map([['s', { step: 2, chunk: 'chunk 2', whole: true }]]) },
        revision,
        records: [1, 2, 4].map((n, at) => ({ source: 's', format: 'rdf', id: id(n), text: texts[at], keys: {} })),
        triples: [1, 2, 4].map((n, at) => [id(n), texts[at].split('"')[1]]),
      });
    }
  });

  test('requests that come twice, at once or after later writes, change nothing', async () => {
    const settings = await newStore();
    const [resending, catalogue] = [await open(settings), await open(settings)];
    const again: (() => Promise<void>)[] = [];
    intercept(resending, async (text, send) => {
      again.push(() => send(text));
      await send(text);
      await send(text);
    });
    await resending.stamp('identity', new Map([['t', write(1)]]));
    await resending.apply('s', first, write(1));
    await catalogue.apply('s', second, write(2));
    await catalogue.apply('t', [], write(2));

    const everything = async () => [
      await stateOf(catalogue),
      (await answer(catalogue, `SELECT * FROM ${ownGraph(settings)} { ?s ?p ?o }`)).sort(),
    ];
    const before = await everything();
    for (const send of again) await send().catch((error) => expect(error.name).toBe('RequestRefused'));
    expect(await everything()).toEqual(before);
    expect(await catalogue.get('s', second)).toEqual(second.map(({ after }) => after));
  });

  test('a redo goes ahead when the writer that it replaces finishes just then', async () => {
    const settings = await newStore();
    const [slow, other] = [await open(settings), await open(settings)];
    const [middle, start] = [stall(slow, 3), stall(other, 0)];
    const finishing = slow.apply('s', first, write(1, 1));
    await middle.reached;
    const redo = other.apply('s', first, write(1, 2));
    await start.reached;
    middle.release();
    await finishing;
    start.release();
    expect(await redo).toEqual([]);
  });

  test('a stamp that crashes gives its identity only with all its marks', async () => {
    for (let allowed = 0, crashed = true; crashed; allowed++) {
      const settings = await newStore();
      const [dying, catalogue] = [await open(settings), await open(settings)];
      await catalogue.stamp('old', new Map(Object.entries({ s: write(9), gone: write(1) })));
      crashAfter(dying, allowed);
      crashed = await crashes(dying.stamp('new', new Map([['s', write(2)]])));
      const stamped = { identity: 'new', marks: new Map([['s', { step: 2, chunk: 'chunk 2', whole: true }]]) };
      const standing = await catalogue.readMarks();
      if (!crashed || standing.identity !== 'old') expect(standing).toEqual(stamped);
    }
  });

  test.each([
    ['apply', (catalogue: Catalogue) => catalogue.apply('s', [], write(1))],
    ['restore', (catalogue: Catalogue) => catalogue.restore('s', second)],
    ['stamp', (catalogue: Catalogue) => catalogue.stamp('identity', new Map())],
  ])('format 1 opens with no identity and no marks, and its first %s makes it format 2', async (_, work) => {
    const settings = await newStore();
    const [own, maker] = [ownGraph(settings), await open(settings)];
    const version = (object: string) => `GRAPH ${own} { ${own} <urn:accession:store:formatVersion> ${object} }`;
    await maker.restore('s', first);
    await (maker.sparql as SparqlEndpoint).update(`DELETE DATA { ${version('2')} } ; INSERT DATA { ${version('1')} }`);

    const catalogue = await open(settings);
    const versions = () => answer(catalogue, `SELECT ?v FROM NAMED ${own} { ${version('?v')} }`);
    expect(await catalogue.readMarks()).toEqual({ identity: null, marks: new Map() });
    expect([await catalogue.sources(), await versions()]).toEqual([['s'], [['1']]]);
    await work(catalogue);
    expect(await versions()).toEqual([['2']]);
  });

  test('triples of an earlier mapping are replaced, also if that is stopped once, and no others are touched', async () => {
    const settings = await newStore();
    const catalogue = await open(settings);
    const iri = (id: string) => `urn:accession:record:s:${id}`;
    const ids = Array.from({ length: 101 }, (_, n) => String(100 + n));
    const title = 'Ed\\da "é" 𠀋';
    await applyNext(catalogue, 's', [
      ...ids.map((id) => change(id, null, marc(id, title))),
      { format: 'rdf', id: iri('100'), before: null, after: `<${iri('100')}> <http://schema.org/isbn> "of RDF" .\n` },
    ]);
    expect(await catalogue.outdatedSources()).toEqual([]);

    const [graph, name] = [`GRAPH <${settings.CATALOGUE_GRAPH}/s>`, '<http://schema.org/name>'];
    const earlier = ['100', '200', 'planned'].map((id) => `<${iri(id)}> ${name} "<<Thé>> \\"Edda\\"" .`).join(' ');
    await (catalogue.sparql as SparqlEndpoint).update(`
      DELETE WHERE { GRAPH ${ownGraph(settings)} { ?s <urn:accession:store:mapping> ?o } } ;
      DELETE WHERE { ${graph} { <${iri('200')}> ${name} ?o } } ;
      INSERT DATA { ${graph} { ${earlier} <${iri('100')}> <http://example.org/shelf> "of another program" } }`);
    const inDoubt = [{ format: 'marc', id: 'planned' } as const];
    let batches = 0;
    const stopping = { throwIfAborted: () => expect(++batches, 'stopped').toBe(1) } as AbortSignal;
    await expect(catalogue.reindex('s', inDoubt, stopping)).rejects.toThrow('stopped');
    expect(await catalogue.outdatedSources()).toEqual(['s']);

    await catalogue.reindex('s', inDoubt, new AbortController().signal);
    expect(await catalogue.outdatedSources()).toEqual([]);
    expect((await answer(catalogue, 'SELECT ?s ?o { ?s ?p ?o FILTER(isLiteral(?o)) }')).sort()).toEqual(
      [...ids.map((id) => [iri(id), title]), [iri('100'), 'of RDF'], [iri('100'), 'of another program']].sort(),
    );
  });
}
