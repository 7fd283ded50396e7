import type { Raw } from '../frame.ts';

const CONTENT = /\s*(?:<!\[CDATA\[([^<>]{0,4000})\]\]>\s*|([^<]{0,4000}))<\//y;
const ENTITIES = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }));

/** The text of the `identifier` element whose start tag ends at `at`. The envelope is never parsed as XML. */
export function identifierIn(raw: Raw, at: number): string | undefined {
  CONTENT.lastIndex = at;
  const [, literal, escaped = ''] = CONTENT.exec(raw) ?? [];
  const text = Buffer.from(literal ?? escaped, 'latin1').toString();
  const identifier = literal === undefined ? text.replace(/&(#?)(\w{1,7});/g, referenced) : text;
  return identifier.replace(/[\p{Cc}\p{Surrogate}]/gu, '').trim() || undefined;
}

function referenced(whole: string, hash: string, name: string): string {
  if (!hash) return ENTITIES.get(name) ?? whole;
  const code = Number(name.replace(/^x/, '0x'));
  return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
}
