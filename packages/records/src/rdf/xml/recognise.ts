import type { Head } from '../../reading/reader.ts';
import { RDF } from '../triple.ts';

const JUNK_BEFORE_DECLARATION = /^[^<`"]{1,500}(?=<\?xml\s)/;
const COMMENT = /<!--.*?-->/gs;
const DECLARATION = /<\?.*?\?>|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>/gs;
const FIRST_TAG = /^\s*<(?:[\w.-]+:)?([\w.-]+)(\s[^>]*)?/;
const NODE_ATTRIBUTE = /:(?:about|nodeID|ID)\s*=/;
const ENVELOPED = /[<:](?:metadata|recordData)>\s*<(?:(?:[\w.-]+:)?RDF[\s>]|[^>]*:about\s*=)/;
/** A harvest can begin with a long run of deletions, and then only its request tells the format. */
const ASKS_FOR_RDF = /metadataPrefix\s*=\s*["'][^"']*(?:rdf|edm|bibframe)[^"']*["'].*[<:]record[\s>]/is;

/** The roots of OAI-PMH and SRU. RDF inside any other XML, such as an image, is about that file and is no record. */
export const ENVELOPES = ['OAI-PMH', 'searchRetrieveResponse'];

export function looksLikeRdfXml({ text }: Head): boolean {
  const markup = text.replace(JUNK_BEFORE_DECLARATION, '');
  if (!/^\s*</.test(markup)) return false;
  const elements = markup.replace(COMMENT, '').replace(DECLARATION, '');
  const [, root = '', attributes = ''] = FIRST_TAG.exec(elements) ?? [];
  if (root === 'RDF') return attributes !== '' || elements.includes('</');
  if (root === 'OAI-PMH' && ASKS_FOR_RDF.test(elements)) return true;
  if (!text.includes(RDF)) return false;
  if (ENVELOPES.includes(root)) return ENVELOPED.test(elements);
  return attributes.includes('xmlns') && (root === 'Description' || NODE_ATTRIBUTE.test(attributes));
}
