/** The bytes 80 to BF of UTF-8, read as Latin-1 or Windows-1252. */
const TAIL = '[\\x80-\\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]';

/** UTF-8 that was read as Latin-1 and saved again. True text has such pairs too, as in "«ÉTÉ»" and "IRMÃ”". */
export const ENCODED_TWICE = new RegExp(
  [
    `(?<![A-Z]{2})[ÂÃ]${TAIL}|[ÂÃ]${TAIL}[A-Za-z]`,
    `[a-z][ÄÅÈÌ]${TAIL}|[ÄÅÈÌ](?![Šš’Žž])${TAIL}[a-z]`,
    `(?:[Î-Û]${TAIL}){2}`,
    `(?:â[\\x80-\\x84€‚„]|á[¸¹º])${TAIL}`,
    `(?:[à-í]${TAIL}{2}){2}`,
  ].join('|'),
);

/** Innovative's Sierra writes a character that MARC-8 lacks as `{u2019}`. */
export function withoutSierraBraces(text: string): string {
  return text.replace(/\{u([\dA-Fa-f]{4,5})\}/g, (whole, digits: string) => {
    const code = Number.parseInt(digits, 16);
    return code < 0x20 ? whole : String.fromCodePoint(code);
  });
}
