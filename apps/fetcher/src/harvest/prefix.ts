import { UsageError } from '@accession/config';
import { shown } from '../http-client.ts';
import type { HarvestRequest } from './index.ts';
import { ask } from './provider.ts';

/** Patterns for a prefix and its namespace with a space between, the best first. MARCXML has no fixed prefix. */
const READABLE = [
  /^marc(?:21|xml) /i,
  / https?:\/\/www\.loc\.gov\/MARC21\/slim/i,
  / info:lc\/xmlns\/marcxchange/,
  / http:\/\/www\.w3\.org\/1999\/02\/22-rdf-syntax-ns/,
  /^\S*(?:rdf|edm|bibframe)/i,
];

/** The provider's prefix for MARCXML or, if it has none, for RDF. */
export async function choosePrefix(request: HarvestRequest): Promise<string> {
  const { texts } = await ask(request, { verb: 'ListMetadataFormats' });
  const [prefixes = [], namespaces = []] = [texts.get('metadataPrefix'), texts.get('metadataNamespace')];
  for (const pattern of READABLE) {
    const found = prefixes.find((prefix, index) => pattern.test(`${prefix} ${namespaces[index]}`));
    if (found) return found;
  }
  const listed =
    prefixes.length > 0 ? `offers ${JSON.stringify(prefixes.join(', ').slice(0, 200))}` : 'names no format';
  throw new UsageError(
    `${shown(request.url)} ${listed}: expected MARCXML or RDF; if it has one of them, give its prefix in the profile, like "prefix: marc21"`,
  );
}
