import type { Triple } from '../triple.ts';

/**
 * Finds the subject that an OAI-PMH record is about: the first at the top of its RDF, unless a later one links to it and
 * it does not link back. So a book is found also where its author is described first.
 */
export class MainSubject {
  /** One triple of that subject so far, which is held back to carry the identifier. */
  carrier: Triple | undefined;
  readonly #linksTo = new Set<string>();

  /** Takes a triple of a named subject at the top, and gives the one that need not be held back, if any. */
  holdOrRelease(triple: Triple): Triple | undefined {
    const earlier = this.carrier;
    const takesOver = !earlier || (triple.object === earlier.subject && !this.#linksTo.has(triple.subject));
    if (takesOver) {
      this.carrier = triple;
      this.#linksTo.clear();
    }
    if (triple.subject === this.carrier?.subject && triple.object.startsWith('<')) this.#linksTo.add(triple.object);
    return takesOver ? earlier : triple;
  }
}
