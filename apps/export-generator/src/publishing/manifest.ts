import { isDeepStrictEqual } from 'node:util';
import { EVERYTHING, type PublishFile, type Publishing, type Scope } from '@accession/publishing';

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

/** What `publish.yaml` says of the dumps, beside their scope. */
export type About = Omit<PublishFile, 'sources' | 'hide'>;

/** The dumps that were made together. */
export interface Manifest {
  /** ISO 8601, in UTC. The dumps' names hold its digits. */
  readonly created: string;
  /** The same for as long as the dumps would be. `null` where that cannot be told. */
  readonly revision: string | null;
  /** The task that registers the dumps, if a task made them. */
  readonly task?: string;
  /** What the dumps may hold. With none, that is everything. */
  readonly scope?: Scope;
  /** The scope that was asked for, where a configured export may hold more than that. */
  readonly askedScope?: Scope;
  /** There is none if there was no `publish.yaml`. */
  readonly about?: About;
  readonly dumps: readonly Dump[];
}

/** The part of a manifest that says what its dumps were made under, and what they may hold. */
export function termsOf(
  { file, scope: asked }: Publishing,
  scope: Scope,
): Pick<Manifest, 'scope' | 'askedScope' | 'about'> {
  const about = Object.entries(file ?? {}).filter(([key, value]) => key !== 'sources' && key !== 'hide' && value);
  return {
    scope,
    ...(!isDeepStrictEqual(scope, asked) && { askedScope: asked }),
    ...(file && { about: Object.fromEntries(about) }),
  };
}

export function askedScopeOf(manifest: Manifest | undefined): Scope {
  return manifest?.askedScope ?? manifest?.scope ?? EVERYTHING;
}

export function isMadeUnder(publishing: Publishing, manifest: Manifest | undefined): boolean {
  const { scope, about } = termsOf(publishing, publishing.scope);
  return isDeepStrictEqual([askedScopeOf(manifest), manifest?.about], [scope, about]);
}
