import type { SaxesTagNS } from 'saxes';
import { resolveIri } from '../relative-iris.ts';
import { RDF } from '../triple.ts';
import { XMLNS } from './xml-literal.ts';

const XML = 'http://www.w3.org/XML/1998/namespace';
const SYNTAX_NAMES = ['about', 'ID', 'nodeID', 'resource', 'datatype', 'parseType', 'version'] as const;
type SyntaxName = (typeof SYNTAX_NAMES)[number];

/** The first RDF/XML wrote these with no prefix, and readers must still take them. */
const ONCE_UNPREFIXED = ['about', 'ID', 'resource', 'parseType', 'type'];

/** What an element hands down to those inside it. */
export interface Scope {
  readonly base: string;
  readonly language: string;
}

/** A start tag, with its attributes sorted by what they mean to RDF. */
export interface Element extends Scope {
  readonly iri: string;
  readonly syntax: Partial<Record<SyntaxName, string>>;
  readonly properties: readonly (readonly [iri: string, value: string])[];
}

export function elementOf(tag: SaxesTagNS, { base, language }: Scope): Element {
  const syntax: Element['syntax'] = {};
  const properties: [string, string][] = [];
  for (const { uri, local, value } of Object.values(tag.attributes)) {
    const namespace = uri === '' && ONCE_UNPREFIXED.includes(local) ? RDF : uri;
    if (namespace === XML && local === 'base') base = resolveIri(value, base);
    else if (namespace === XML && local === 'lang') language = value;
    else if (namespace === RDF && SYNTAX_NAMES.includes(local as SyntaxName)) syntax[local as SyntaxName] = value;
    else if (namespace !== XML && namespace !== XMLNS) properties.push([namespace + local, value]);
  }
  return { iri: tag.uri + tag.local, base, language, syntax, properties };
}
