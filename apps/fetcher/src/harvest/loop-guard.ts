import { createHash } from 'node:crypto';
import { formatCount } from '@accession/config';
import type { Answer } from './answer.ts';

const MOST_COPIES = 3;
const MOST_EMPTY_PAGES = 1000;

/** Stops a list that would never end. A token that comes again is not enough: some providers use one for all pages. */
export class LoopGuard {
  readonly #provider: string;
  /** By a page's records, the hashes of the tokens that followed them. */
  readonly #tokens = new Map<string, string[]>();
  #emptyPages: string[] = [];

  constructor(provider: string) {
    this.#provider = provider;
  }

  note({ digest, records, token = '' }: Answer): void {
    const hash = createHash('sha256').update(token).digest('base64');
    if (records > 0) this.#emptyPages = [];
    const earlier = records > 0 ? (this.#tokens.get(digest) ?? []) : this.#emptyPages;
    if (earlier.includes(hash) || (records > 0 && earlier.length === MOST_COPIES)) {
      throw new Error(`${this.#provider} gives the same page again and again, so its list never ends`);
    }
    if (earlier.push(hash) > MOST_EMPTY_PAGES) {
      throw new Error(`${this.#provider} gave ${formatCount(MOST_EMPTY_PAGES)} empty pages in a row`);
    }
    if (records > 0) this.#tokens.set(digest, earlier);
  }
}
