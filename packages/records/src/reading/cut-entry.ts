import type { Syntax } from './parsed.ts';
import type { Head } from './reader.ts';

const PROLOG = /^(?:\s|<\?[^>]*\?>|<!--.*?-->)*/s;
/** The roots that hold records. */
const ROOT = /^<((?:[\w.-]+:)?(?:collection|records?|OAI-PMH|searchRetrieveResponse))(?:\s[^>]*)?(?<!\/)>/;
const UNFINISHED_TAG = /^<(?:\?(?:x|xm|xml[^>]*)?|(?:[\w.-]+:)?[\w.-]*(?:\s[^<>]*)?)$/;

/** How each format can begin, up to where its reader knows it. */
const BEGINNINGS: readonly (readonly [Syntax, RegExp])[] = [
  ['aleph-sequential', /^\d{9}(?: [\w ]{0,7})?$/],
  ['iso2709', /^(?:0\d{1,4}|\d{5}[acdnp](?:[a-z][a-z ]?[ a]{0,2}2?)?)$/],
  ['mrk', /^=(?:L|LD|LDR ?)$/],
  ['marc-json', /^[\s[]*(?:\[\s*|\{\s*(?:"(?:l|le|lea|lead|leade|leader|f|fi|fie|fiel|field|fields)?)?)$/],
  ['marc-json', /^[\s[]*\{\s*"(?:leader"[\s:]*(?:"[^"]*)?|fields"[\s:[{]*(?:"[^}]*)?)$/],
  ['json-ld', /^[\s[]*\{\s*"@\w*"?[\s:]*$/],
  ['turtle', /^(?:@(?:p|pr|pre|pref|prefi|prefix(?: +\w*)?)|<(?:https?|urn):[^\s<>]*(?:> *(?:<[^\s<>]*)?)?)$/],
];

/** The format of an entry that was cut off too early for any reader to know it. Ignoring it would hide a loss. */
export function syntaxOfCutEntry({ text, whole }: Head): Syntax | undefined {
  if (!whole) return undefined;
  return BEGINNINGS.find(([, pattern]) => pattern.test(text))?.[0] ?? (isCutXml(text) ? 'marcxml' : undefined);
}

function isCutXml(text: string): boolean {
  const markup = text.replace(PROLOG, '');
  const root = ROOT.exec(markup)?.[1];
  if (root !== undefined) return !markup.includes(`</${root}`);
  return UNFINISHED_TAG.test(markup) || (markup === '' && text.includes('<?xml'));
}
