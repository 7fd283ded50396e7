import { SOURCES } from '../input/deliveries.ts';
import type { Scene } from '../scene.ts';
import { compare } from './compare.ts';
import { recordsIn, type Triple } from './readers.ts';

type Row = Record<'g' | 's' | 'p' | 'o', { readonly value: string }>;

/** Each source's graph holds the last version of each of its records, and nothing of any other. */
export async function checkCatalogue({ stores, expected }: Scene): Promise<string[]> {
  const graphOf = (source: string): string => `${stores.env.CATALOGUE_GRAPH ?? 'urn:accession:catalogue'}/${source}`;
  const graphs = SOURCES.map((source) => `<${graphOf(source)}>`).join(' ');
  const answer = await stores.select(`SELECT ?g ?s ?p ?o { VALUES ?g { ${graphs} } GRAPH ?g { ?s ?p ?o } }`);
  const rows: Row[] = JSON.parse(answer).results.bindings;
  return SOURCES.flatMap((source) => {
    const triples = rows
      .filter(({ g }) => g.value === graphOf(source))
      .map(({ s, p, o }): Triple => [s.value, p.value, o.value]);
    const held = expected.findLast(({ delivery }) => delivery.source === source)?.after ?? new Map();
    const subjects = new Set(triples.map(([subject]) => subject).filter((iri) => !iri.includes(':blank:')));
    return [
      ...compare(`the catalogue of ${source}`, recordsIn(triples).map(String), [...held].map(String)),
      ...compare(`the list of subjects of ${source}`, [...subjects], [...held.keys()]),
    ];
  });
}
