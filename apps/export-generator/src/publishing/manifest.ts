export const MEDIA_TYPES = { ttl: 'text/turtle', csv: 'text/csv', xml: 'application/marcxml+xml' } as const;
export type Extension = keyof typeof MEDIA_TYPES;

/** One file of an export. */
export interface Dump {
  readonly name: string;
  readonly extension: Extension;
  readonly bytes: number;
  readonly sha256: string;
  /** Records or resources; for a CSV, its rows below the header. */
  readonly entities: number;
  /** Only Turtle has any. */
  readonly triples: number;
}

/** The dumps that were made together. */
export interface Manifest {
  /** ISO 8601, in UTC. The dumps' names hold its digits. */
  readonly created: string;
  /** The same for as long as the dumps would be. `null` where that cannot be told. */
  readonly revision: string | null;
  /** The task that registers the dumps, if a task made them. */
  readonly task?: string;
  readonly dumps: readonly Dump[];
}
