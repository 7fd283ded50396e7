import type { SourcedKey } from '@accession/outgoing';

type Query = Readonly<Record<string, string | number | null | undefined>>;

/** Parameters with no value are left out. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value ? [[name, `${value}`]] : [],
  );
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given)}`;
}

export function jobUrl(id: string): string {
  return `/jobs/${encodeURIComponent(id)}`;
}

/** The id is no part of the path, where a browser would resolve one like "..". */
export function heldUrl({ source, format, id }: SourcedKey): string {
  return withQuery('/held', { source, id, format: format === 'marc' ? undefined : format });
}

export function recordUrl(job: string, sequence: number): string {
  return `${jobUrl(job)}/records/${sequence}`;
}

export function uploadUrl(id: string): string {
  return `/uploads/${encodeURIComponent(id)}`;
}

export function sourceUrl(source: string): string {
  return withQuery('/source', { source });
}

export function destinationUrl(name: string): string {
  return withQuery('/destination', { name });
}
