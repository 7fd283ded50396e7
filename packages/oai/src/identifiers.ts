import { unescape as percentDecoded } from 'node:querystring';
import type { SourcedKey } from './headers/header-index.ts';

/** No escaped id begins so. */
const RDF_MARK = '~rdf.';

/** Like `gpo.001148119`. It is safe in a URL, and no two records have the same. */
export function outgoingId({ source, format, id }: SourcedKey): string {
  return `${setSpecOf(source).replaceAll('.', '~2E')}.${format === 'rdf' ? RDF_MARK : ''}${escaped(id)}`;
}

export function identifierOf(domain: string, key: SourcedKey): string {
  return `oai:${domain}:${outgoingId(key)}`;
}

export function keyInIdentifier(domain: string, identifier: string): SourcedKey | undefined {
  const [, source = '', mark, id = ''] = /^oai:[^:]*:([^.]*)\.(~rdf\.)?(.*)$/.exec(identifier) ?? [];
  const key = { source: unescaped(source), format: mark ? 'rdf' : 'marc', id: unescaped(id) } as const;
  return identifierOf(domain, key) === identifier ? key : undefined;
}

export function setSpecOf(source: string): string {
  return escaped(source);
}

export function sourceInSetSpec(setSpec: string): string | undefined {
  const source = unescaped(setSpec);
  return setSpecOf(source) === setSpec ? source : undefined;
}

export function domainOf(base: string): string {
  return new URL(base).hostname.replace(/[^a-z\d.-]/g, '-');
}

// A set's name cannot hold a percent sign, and harvesters differ in how often they decode one.
function escaped(text: string): string {
  return text.replace(/[^\w.-]+/g, (run) => Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '~$&'));
}

function unescaped(text: string): string {
  return percentDecoded(text.replaceAll('~', '%')).replaceAll('\0', '');
}
