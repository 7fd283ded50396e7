/** `CATALOGUE_GRAPH` in the kept store. */
export const KEPT_GRAPH = 'http://example.org/graphs/format-1';

const QUADS_PER_REQUEST = 200;

async function send({ url }, request) {
  const headers = { accept: 'application/sparql-results+json' };
  const response = await fetch(url, { method: 'POST', headers, body: new URLSearchParams(request) });
  if (!response.ok) throw new Error(`Virtuoso answered ${response.status}: ${await response.text()}`);
  return response.text();
}

/** The sources' graphs and the graph of the exact texts, as N-Quads. They hold no blank nodes. */
export async function dumpVirtuoso(virtuoso) {
  const query = 'SELECT ?s ?p ?o ?g { GRAPH ?g { ?s ?p ?o } FILTER(STRSTARTS(STR(?g), "GRAPH_BASE")) }';
  const quads = [];
  for (const base of [KEPT_GRAPH, 'urn:accession:']) {
    const { results } = JSON.parse(await send(virtuoso, { query: query.replace('GRAPH_BASE', base) }));
    quads.push(...results.bindings.map(({ s, p, o, g }) => `${[s, p, o, g].map(termOf).join(' ')} .\n`));
  }
  return quads.sort().join('');
}

/** Puts the quads under the namespace's `graph`, as if that had been `CATALOGUE_GRAPH`. */
export async function restoreVirtuoso(virtuoso, dump: string) {
  const quads = dump
    .replaceAll(KEPT_GRAPH, virtuoso.graph)
    .replaceAll(encodeURIComponent(KEPT_GRAPH), encodeURIComponent(virtuoso.graph))
    .trimEnd()
    .split('\n')
    .map((line) => line.replace(/^(.*) (<[^ ]+>) \.$/s, 'GRAPH $2 { $1 }'));
  while (quads.length > 0) {
    await send(virtuoso, { update: `INSERT DATA { ${quads.splice(0, QUADS_PER_REQUEST).join('\n')} }` });
  }
}

function termOf({ type, value, datatype, 'xml:lang': language }) {
  if (type === 'uri') return `<${value}>`;
  return JSON.stringify(value) + (language ? `@${language}` : datatype ? `^^<${datatype}>` : '');
}
