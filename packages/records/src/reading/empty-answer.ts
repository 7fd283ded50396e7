import type { Parsed } from './parsed.ts';
import type { Head } from './reader.ts';

const OAI_ANSWER = /<(?:[\w.-]+:)?OAI-PMH[\s>]/;
const OAI_ERROR =
  /<(?:[\w.-]+:)?error\s[^<>]*?code\s*=\s*["']([^"'<>]{0,40})["'][^<>]*>(?:<!\[CDATA\[)?([^<\]]{0,200})/g;
const EMPTY_SRU_ANSWER = /<(?:[\w.-]+:)?searchRetrieveResponse[\s>].*numberOfRecords>\s*0\s*</s;

/** What an OAI-PMH or SRU server says in place of records. An answer that there are no records is no fault. */
export function emptyAnswer({ text, whole }: Head): Parsed | undefined {
  if (!whole || !/^\s*</.test(text) || /<(?:html|(?:[\w.-]+:)?(?:record|header|stylesheet))[\s>]/i.test(text))
    return undefined;
  if (EMPTY_SRU_ANSWER.test(text) && !/[<:]diagnostic[\s>]/.test(text)) return { kind: 'nothing' };
  const errors = OAI_ANSWER.test(text) ? [...text.matchAll(OAI_ERROR)] : [];
  if (errors.length === 0) return undefined;
  const [, code, message = ''] = errors.find(([, one]) => one !== 'noRecordsMatch') ?? [];
  return code === undefined
    ? { kind: 'nothing' }
    : { kind: 'broken', syntax: 'marcxml', reason: oaiError(code, message) };
}

export function oaiError(code: string, message = ''): string {
  const said = message.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return `the OAI-PMH server answered with the error ${JSON.stringify(code)}${said && ` (${said})`}: harvest again`;
}
