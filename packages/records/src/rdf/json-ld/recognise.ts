import type { Head } from '../../reading/reader.ts';

const KEYWORD = /(?<!\\)"@(?:context"\s*:|graph"\s*:|id"\s*:\s*"|value"\s*:)/;

/** JSON has no comments, but a file that begins with one should be rejected and not ignored. */
const OPENING = /^\s*(?:(?:\/\/|\/\*|```).*\n\s*)*(?:\[\s*)?\{/;

export function looksLikeJsonLd({ text }: Head): boolean {
  return OPENING.test(text) && KEYWORD.test(text);
}
