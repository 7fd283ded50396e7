import jsonld from 'jsonld';
import type { ReadOptions } from '../../reading/parsed.ts';
import { LONGEST_PREFIX, prefixTooLong } from '../growth.ts';
import { loadContext } from './contexts.ts';
import type { Node } from './expanded.ts';
import type { Piece } from './splitter.ts';

/** Expanded JSON-LD, with what the processor lost on the way. */
export interface Expansion {
  readonly nodes: readonly Node[];
  /** A key that the context maps to null is meant to be left out, and is not among these. */
  readonly undefinedKeys: readonly string[];
  /** The language tags as they were spelt, by the lower case that the processor puts them in. */
  readonly spellings: ReadonlyMap<string, string>;
}

/** Aliases and language maps put tags in other places too, where only their shape tells them. */
const LANGUAGE_TAG = /"@language":"([^"]+)"|"([a-z]{2,3}(?:[-_][A-Za-z\d]{2,8}){1,8})"/g;

export async function expand({ json, line }: Piece, options: ReadOptions): Promise<Expansion> {
  const undefinedKeys = new Set<string>();
  const spellings = new Map(spellingsIn(json));
  const nodes = await jsonld.expand(json, {
    // With a base, the processor would take an IRI that holds a space for a relative one.
    base: null,
    async documentLoader(url) {
      const context = await loadContext(url, options);
      for (const [tag, spelt] of spellingsIn(context.document)) if (!spellings.has(tag)) spellings.set(tag, spelt);
      return context;
    },
    onIri(given, expanded) {
      if (expanded.length - given.length <= LONGEST_PREFIX) return;
      throw prefixTooLong('a prefix, term, "@vocab" or "@base" of the object', line);
    },
    eventHandler({ event: { code, details } }) {
      if (code === 'invalid property' && details.expandedProperty !== null) undefinedKeys.add(details.property);
    },
  });
  return { nodes: nodes as Node[], undefinedKeys: [...undefinedKeys], spellings };
}

function spellingsIn(json: unknown): [string, string][] {
  const tags = Array.from(JSON.stringify(json).matchAll(LANGUAGE_TAG), ([, stated, shaped = '']) => stated ?? shaped);
  return tags.map((tag) => [tag.toLowerCase(), tag]);
}
