import { hash } from 'node:crypto';
import { sourceKey } from '@accession/decisions';
import type { Facts } from '@accession/jobs';
import type { FetchKeys } from '@accession/sources';
import type { Bookmark } from './harvest/index.ts';
import type { RemoteFile } from './remotes/remote.ts';

/** A vendor's file as it was last seen. */
export interface SeenFile {
  readonly key: string;
  readonly version: string | undefined;
  readonly sha256: string | undefined;
  /** A newer edition has taken its place in a complete delivery. */
  readonly isOutdated?: true | undefined;
}

/** Facts for the job store, by name. */
export type NewFacts = Readonly<Record<string, unknown>>;

/**
 * What the job store knows of a source's earlier fetches. This class only reads: it makes the new facts, and `Staging`
 * stores them in the same step as their delivery. Addresses are kept as hashes, since they can hold tokens.
 */
export class FetchHistory {
  readonly #facts: Facts;
  readonly #prefix: string;
  readonly #addressHash: string;
  readonly #ignoresPast: boolean;

  /** With `ignoresPast` it finds nothing, so that everything is fetched again. */
  constructor(facts: Facts, source: string, { url, oai, set, prefix }: FetchKeys, ignoresPast: boolean) {
    this.#facts = facts;
    this.#prefix = `fetched ${sourceKey(source)} `;
    this.#addressHash = hashOfJson([url, oai, set, prefix]);
    this.#ignoresPast = ignoresPast;
  }

  /** Gives a function that tells how a file was last seen. */
  async readFiles(): Promise<(file: RemoteFile) => SeenFile | undefined> {
    const all = this.#ignoresPast ? [] : await this.#facts.list<SeenFile>(`${this.#prefix}file `);
    const byKey = new Map(all.filter(({ version, sha256 }) => version ?? sha256).map((seen) => [seen.key, seen]));
    return ({ key, otherKey = key }) => {
      const [own, other] = [byKey.get(hashOfJson(key)), byKey.get(hashOfJson(otherKey))];
      // What was seen under the other key may be another file, so only the bytes can tell.
      return own ?? (other && { ...other, version: undefined });
    };
  }

  /** Under another `url` each file has another version, so it is downloaded and compared by its bytes. */
  versionOf({ version }: RemoteFile): string | undefined {
    return version && `${this.#addressHash} ${version}`;
  }

  factsOfFile(
    file: RemoteFile & { readonly seen: SeenFile | undefined },
    sha256: string | undefined,
    isOutdated?: true,
  ): NewFacts {
    const seen: SeenFile = { key: hashOfJson(file.key), version: this.versionOf(file), sha256, isOutdated };
    // The first fact empties what was stored under the file's other key, which would go out of date.
    const { key } = file.seen ?? seen;
    return { [`${this.#prefix}file ${key}`]: { key }, [`${this.#prefix}file ${seen.key}`]: seen };
  }

  async readBookmark(): Promise<Bookmark | undefined> {
    const stored = await this.#facts.get<{ place: string; bookmark: Bookmark }>(`${this.#prefix}bookmark`);
    return stored?.place === this.#addressHash && !this.#ignoresPast ? stored.bookmark : undefined;
  }

  factsOfBookmark(bookmark: Bookmark): NewFacts {
    return { [`${this.#prefix}bookmark`]: { place: this.#addressHash, bookmark } };
  }
}

export function hashOfJson(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 32);
}
