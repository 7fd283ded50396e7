import { type Catalogue, type SparqlStore, sourceOf, withinGraphs, wordReachingOut } from '@accession/catalogue';
import { EVERYTHING, hasSource, type Scope } from '@accession/publishing';
import { isIndexedTag } from '@accession/records';
import type { Configuration } from '../configuration/configuration.ts';

/** What a configured export reads. */
export interface View {
  readonly store: SparqlStore;
  /** What its dumps may hold. */
  readonly scope: Scope;
  /** Why that is more than was asked for, if it is. */
  readonly excess: string;
}

/** An endpoint may be only another program's store, with nothing imported. */
export async function holdsCatalogue(catalogue: Catalogue): Promise<boolean> {
  return catalogue.isEmbedded || (await catalogue.graphs()).length > 0;
}

export async function viewOf(
  { csv, types = [] }: Configuration,
  catalogue: Catalogue,
  catalogueGraph: string,
  asked: Scope,
): Promise<View> {
  if (!(await holdsCatalogue(catalogue))) {
    return {
      store: catalogue.sparql,
      scope: EVERYTHING,
      excess: 'the store holds no catalogue, so they may hold anything',
    };
  }
  const graphs = (await catalogue.graphs()).filter((graph) => hasSource(asked, sourceOf(catalogueGraph, graph)));
  const store = withinGraphs(catalogue.sparql, graphs);
  for (const { place, pattern } of [...(csv ? [{ place: csv.file, pattern: csv.query.text }] : []), ...types]) {
    const word = wordReachingOut(pattern);
    if (word) return { store, scope: EVERYTHING, excess: `${place} has its own ${word}, so they may hold anything` };
  }
  const shown = asked.hide.filter(isIndexedTag);
  return {
    store,
    scope: { ...asked, hide: asked.hide.filter((pattern) => !shown.includes(pattern)) },
    excess: `they are made from the triples of whole records, which may show the hidden ${shown.join(', ')}`,
  };
}
