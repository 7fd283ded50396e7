import type { Scope } from '@accession/publishing';
import { openView, SCOPES_KEY } from '@accession/query-api';
import { isKey, type OpenFile, type Storage } from '@accession/storage';
import { Refusal } from '../refusal.ts';
import { textOf } from './export-files.ts';
import { objectIn, storedScope } from './stored-scope.ts';

const DAY_OF_KEY = /^[^/]+\/(\d{4}-\d\d-\d\d)\//;
const VIEW_OF_WORK = /^(collected\/[^/]+\/works\/)(.+?)((?:\/sources\/[^/]+)?\/[^/]+)$/s;
const MOST_TRIES = 5;

/** The query API's files, plain or packed, and the scopes that the stasher has recorded for them. */
export class QueryFiles {
  readonly #storage: Storage;
  #known: { readonly version: string; readonly scopes: Record<string, unknown> } | undefined;

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  async scopeOf(key: string): Promise<Scope> {
    const { days, index } = await this.#scopes();
    const day = DAY_OF_KEY.exec(key)?.[1];
    return storedScope(day ? (days as Record<string, unknown> | undefined)?.[day] : index);
  }

  /** Gives `undefined` alike for a file that is not there, and for one whose scope `admits` refuses. */
  async open(key: string, admits: (scope: Scope) => boolean): Promise<OpenFile | undefined> {
    const lowered = withDoiInLowerCase(key);
    const open = async (spelling: string): Promise<OpenFile | undefined> =>
      isKey(spelling) ? openView(this.#storage, spelling, (stored) => this.#openStored(stored, admits)) : undefined;
    return (await open(key)) ?? (lowered === key ? undefined : open(lowered));
  }

  /**
   * `scopes.json` describes the files as they are at this moment, and the stasher may replace one meanwhile. So the
   * file is opened before and after its scope is read, and is only given out if both are the same version.
   */
  async #openStored(key: string, admits: (scope: Scope) => boolean): Promise<OpenFile | undefined> {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const before = await this.#storage.open(key);
      if (!before) return undefined;
      const scope = await this.scopeOf(key).finally(() => before.close());
      const file = await this.#storage.open(key);
      const isSame = file?.version === before.version;
      if (isSame && admits(scope)) return file;
      await file?.close();
      if (isSame) return undefined;
    }
    throw new Refusal(503, 'the file is being replaced: ask again');
  }

  async #scopes(): Promise<Record<string, unknown>> {
    const file = await this.#storage.open(SCOPES_KEY);
    if (!file) return {};
    try {
      if (this.#known?.version === file.version) return this.#known.scopes;
      const scopes = objectIn(await textOf(file));
      this.#known = { version: file.version, scopes };
      return scopes;
    } finally {
      await file.close();
    }
  }
}

/** Only ASCII letters change, as when the stasher makes a key. */
function withDoiInLowerCase(key: string): string {
  const [, start, doi, end] = VIEW_OF_WORK.exec(key) ?? [];
  return doi ? `${start}${doi.replace(/[A-Z]/g, (letter) => letter.toLowerCase())}${end}` : key;
}
