import type { RdfSyntax } from '../reading/parsed.ts';
import type { Reader } from '../reading/reader.ts';
import { looksLikeTurtle } from './recognise-turtle.ts';

/** The parsers are large, so each is loaded when an entry first needs it. */
function lazyReader(syntax: RdfSyntax, recognises: Reader['recognises'], load: () => Promise<Reader['read']>): Reader {
  let loaded: Promise<Reader['read']> | undefined;
  return {
    syntax,
    recognises,
    async *read(bytes, options) {
      loaded ??= load();
      yield* (await loaded)(bytes, options);
    },
  };
}

export const rdfReaders: readonly Reader[] = [
  lazyReader('turtle', looksLikeTurtle, async () => (await import('./read-turtle.ts')).readTurtle),
];
