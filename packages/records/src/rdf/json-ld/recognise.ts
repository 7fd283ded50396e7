import type { Head } from '../../reading/reader.ts';

const KEYWORD = /(?<!\\)"@(?:context"\s*:|graph"\s*:|id"\s*:\s*"|value"\s*:)/;

export function looksLikeJsonLd({ text }: Head): boolean {
  return /^\s*(?:\[\s*)?\{\s*(?:["}]|$)/.test(text) && KEYWORD.test(text);
}
