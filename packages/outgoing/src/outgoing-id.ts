import { unescape as percentDecoded } from 'node:querystring';
import type { RecordKey } from '@accession/records';

export interface SourcedKey extends RecordKey {
  readonly source: string;
}

/** Keeps RDF ids apart from MARC ids. No escaped id begins like this. */
const RDF_MARK = '~rdf.';

/** Like `gpo.001148119`. It is safe in a URL, and no two records have the same. */
export function outgoingId({ source, format, id }: SourcedKey): string {
  return `${tildeEscaped(source).replaceAll('.', '~2E')}.${format === 'rdf' ? RDF_MARK : ''}${tildeEscaped(id)}`;
}

export function keyInOutgoingId(text: string): SourcedKey | undefined {
  const [, source = '', mark, id = ''] = /^([^.]*)\.(~rdf\.)?(.*)$/.exec(text) ?? [];
  const key = { source: tildeUnescaped(source), format: mark ? 'rdf' : 'marc', id: tildeUnescaped(id) } as const;
  return outgoingId(key) === text ? key : undefined;
}

// The name of an OAI-PMH set cannot hold a percent sign, and harvesters differ in how often they decode one.
export function tildeEscaped(text: string): string {
  return text.replace(/[^\w.-]+/g, (run) => Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '~$&'));
}

export function tildeUnescaped(text: string): string {
  return percentDecoded(text.replaceAll('~', '%')).replaceAll('\0', '');
}
