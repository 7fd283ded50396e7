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
export type Notes = Readonly<Record<string, unknown>>;

/**
 * What the job store remembers of a source's files and harvests. Nothing is written here: a note must be stored in the
 * same step as its delivery, which the `Workplace` does. Addresses are kept as hashes, since they can hold tokens.
 */
export class Memory {
  readonly #facts: Facts;
  readonly #prefix: string;
  readonly #place: string;
  readonly #isBlank: boolean;

  /** A blank one recalls nothing, so that all is fetched again. */
  constructor(facts: Facts, source: string, { url, oai, set, prefix }: FetchKeys, isBlank: boolean) {
    this.#facts = facts;
    this.#prefix = `fetched ${sourceKey(source)} `;
    this.#place = shortHash([url, oai, set, prefix]);
    this.#isBlank = isBlank;
  }

  /** Gives the way to look up a file. */
  async recallFiles(): Promise<(file: RemoteFile) => SeenFile | undefined> {
    const all = this.#isBlank ? [] : await this.#facts.list<SeenFile>(`${this.#prefix}file `);
    const byKey = new Map(all.filter(({ version, sha256 }) => version ?? sha256).map((seen) => [seen.key, seen]));
    return ({ key, otherKey = key }) => {
      const [own, other] = [byKey.get(shortHash(key)), byKey.get(shortHash(otherKey))];
      // What was seen under the other key may be another file, so only the bytes can tell.
      return own ?? (other && { ...other, version: undefined });
    };
  }

  /** Under another `url` each file has another version, so it is downloaded and compared by its bytes. */
  versionOf({ version }: RemoteFile): string | undefined {
    return version && `${this.#place} ${version}`;
  }

  noteOfFile(
    file: RemoteFile & { readonly seen: SeenFile | undefined },
    sha256: string | undefined,
    isOutdated?: true,
  ): Notes {
    const seen: SeenFile = { key: shortHash(file.key), version: this.versionOf(file), sha256, isOutdated };
    // This empties the note under the file's other key, which would go out of date.
    const { key } = file.seen ?? seen;
    return { [`${this.#prefix}file ${key}`]: { key }, [`${this.#prefix}file ${seen.key}`]: seen };
  }

  async recallBookmark(): Promise<Bookmark | undefined> {
    const stored = await this.#facts.get<{ place: string; bookmark: Bookmark }>(`${this.#prefix}bookmark`);
    return stored?.place === this.#place && !this.#isBlank ? stored.bookmark : undefined;
  }

  noteOfBookmark(bookmark: Bookmark): Notes {
    return { [`${this.#prefix}bookmark`]: { place: this.#place, bookmark } };
  }
}

export function shortHash(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 32);
}
