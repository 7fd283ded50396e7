import type { RdfSyntax } from '../reading/parsed.ts';
import type { Head, Reader } from '../reading/reader.ts';
import { looksLikeNTriples, looksLikeTurtle } from './turtle/recognise.ts';
import { looksLikeRdfXml } from './xml/recognise.ts';

const JSON_LD_KEYWORD = /(?<!\\)"@(?:context"\s*:|graph"\s*:|id"\s*:\s*"|value"\s*:)/;

/** JSON has no comments, but a file that begins with one should be rejected and not ignored. */
const JSON_OPENING = /^\s*(?:(?:\/\/|\/\*|```).*\n\s*)*(?:\[\s*)?\{/;

function looksLikeJsonLd({ text }: Head): boolean {
  return JSON_OPENING.test(text) && JSON_LD_KEYWORD.test(text);
}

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
  lazyReader('rdf-xml', looksLikeRdfXml, async () => (await import('./xml/read.ts')).readRdfXml),
  lazyReader('json-ld', looksLikeJsonLd, async () => (await import('./json-ld/read.ts')).readJsonLd),
  lazyReader('turtle', looksLikeNTriples, async () => (await import('./turtle/n-triples.ts')).readNTriples),
  lazyReader('turtle', looksLikeTurtle, async () => (await import('./turtle/read.ts')).readTurtle),
];
