import type { TcpProxy } from '@accession/testing/standalone';
import type { Place } from '../faults/moments.ts';

export type Environment = Readonly<Record<string, string>>;

/** A server, and the proxy that the services reach it through. */
export interface Link {
  readonly name: string;
  readonly place: Place;
  readonly server: { restart(): Promise<void> };
  readonly proxy: TcpProxy;
}

/** One round's stores, embedded or on servers. */
export interface Stores {
  readonly env: Environment;
  /** The ledger's settings for the checks, which go round the proxy. */
  readonly ledgerEnv: Environment;
  readonly links: readonly Link[];
  /** The answer to a SELECT over the catalogue, as SPARQL's JSON. */
  select(query: string): Promise<string>;
  /** The text of every file by its key, as a bucket would hold it. */
  files(bucket: 'archive' | 'query'): Promise<Map<string, string>>;
  close(): Promise<void>;
}

export function today(): string {
  return new Date().toISOString().slice(0, 10);
}
