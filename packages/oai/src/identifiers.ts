import { keyInOutgoingId, outgoingId, type SourcedKey, tildeEscaped, tildeUnescaped } from '@accession/outgoing';

export function identifierOf(domain: string, key: SourcedKey): string {
  return `oai:${domain}:${outgoingId(key)}`;
}

export function keyInIdentifier(domain: string, identifier: string): SourcedKey | undefined {
  const start = `oai:${domain}:`;
  return identifier.startsWith(start) ? keyInOutgoingId(identifier.slice(start.length)) : undefined;
}

export function setSpecOf(source: string): string {
  return tildeEscaped(source);
}

export function sourceInSetSpec(setSpec: string): string | undefined {
  const source = tildeUnescaped(setSpec);
  return setSpecOf(source) === setSpec ? source : undefined;
}

export function domainOf(base: string): string {
  return new URL(base).hostname.replace(/[^a-z\d.-]/g, '-');
}
