import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { integer, parsed, type Settings, setting, UsageError, url, type Value } from '@accession/config';
import { Database, dataFolder, dataSettings } from '@accession/disk';
import { type Opening, watched } from '@accession/service';
import type { Catalogue } from './catalogue.ts';
import type { SparqlEndpoint } from './endpoint/sparql-endpoint.ts';
import { FORMAT } from './sqlite/format.ts';
import { SqliteCatalogue } from './sqlite/sqlite-catalogue.ts';

export const iri: Value<string> = parsed('an absolute IRI', (text) =>
  /^[a-z][a-z\d+.-]*:[^\s\p{Cc}<>"{}|^`\\]+$/iu.test(text.trim()) ? text.trim() : undefined,
);

export const catalogueSettings = {
  ...dataSettings,
  MU_SPARQL_ENDPOINT: setting(url('http', 'https'), {
    about:
      'A SPARQL 1.1 endpoint that holds the catalogue in place of the embedded one; it may have a user and password.',
    example: 'http://virtuoso:8890/sparql',
  }),
  MU_SPARQL_UPDATEPOINT: setting(url('http', 'https'), {
    about: 'Where updates go, if not to `MU_SPARQL_ENDPOINT`; it may have a user and password of its own.',
    example: 'http://fuseki:3030/catalogue/update',
  }),
  CATALOGUE_GRAPH: setting(iri, {
    about: "The SPARQL graph of the source `default`. Each other source's graph is this IRI, a slash and its name.",
    default: 'urn:accession:catalogue',
  }),
  SPARQL_TIMEOUT_SECONDS: setting(integer(1, 86_400), {
    about: 'How long the SPARQL endpoint may stay silent before a request fails.',
    default: '600',
  }),
  SPARQL_MAX_TRIPLES: setting(integer(1), {
    about: 'The most triples that SPARQL on the embedded catalogue takes into memory.',
    default: '8000000',
  }),
};
type CatalogueSettings = Settings<typeof catalogueSettings>;

export async function openCatalogue(settings: CatalogueSettings, opening: Opening): Promise<Catalogue> {
  const endpoint = await openEndpoint(settings, opening);
  if (endpoint) {
    const { EndpointCatalogue } = await import('./endpoint/endpoint-catalogue.ts');
    const catalogue = EndpointCatalogue.open(endpoint, settings.CATALOGUE_GRAPH);
    return watched(opening, 'the SPARQL endpoint', catalogue, (open) => open.revision());
  }
  return openEmbedded(settings);
}

/** The embedded catalogue whatever is configured, unless the data folder has none. */
export async function openEmbeddedIfThere(settings: CatalogueSettings): Promise<Catalogue | undefined> {
  return existsSync(embeddedPath(settings)) ? openEmbedded(settings) : undefined;
}

/** Makes and migrates nothing, so there is no embedded catalogue until a writer has opened it. */
export async function openCatalogueToRead(
  settings: CatalogueSettings,
  opening: Opening,
): Promise<Catalogue | undefined> {
  if (settings.MU_SPARQL_ENDPOINT !== undefined) return openCatalogue(settings, opening);
  if (!existsSync(embeddedPath(settings))) return undefined;
  const database = new Database(embeddedPath(settings));
  try {
    if ((database.get<[number]>('PRAGMA user_version')?.[0] ?? 0) < FORMAT.version) return undefined;
  } finally {
    database.close();
  }
  return openEmbedded(settings);
}

/** For those who write graphs of their own beside the catalogue. There is none while it is embedded. */
export async function openEndpoint(settings: CatalogueSettings, opening: Opening): Promise<SparqlEndpoint | undefined> {
  const { MU_SPARQL_ENDPOINT: queryUrl, MU_SPARQL_UPDATEPOINT: updateUrl, SPARQL_TIMEOUT_SECONDS: seconds } = settings;
  if (queryUrl === undefined && updateUrl !== undefined) {
    throw new UsageError('MU_SPARQL_UPDATEPOINT is set without MU_SPARQL_ENDPOINT: expected the URL for queries too');
  }
  if (queryUrl === undefined) return undefined;
  const { SparqlEndpoint } = await import('./endpoint/sparql-endpoint.ts');
  const writer = updateUrl === undefined ? undefined : new SparqlEndpoint(updateUrl, seconds, opening);
  return new SparqlEndpoint(queryUrl, seconds, opening, writer);
}

function openEmbedded(settings: CatalogueSettings): Promise<Catalogue> {
  const options = { graph: settings.CATALOGUE_GRAPH, maxTriples: settings.SPARQL_MAX_TRIPLES };
  return SqliteCatalogue.open(embeddedPath(settings), options);
}

function embeddedPath(settings: CatalogueSettings): string {
  return join(dataFolder(settings.ACCESSION_DATA).state, 'catalogue.sqlite');
}
