import { Lexer } from 'n3';

/** Also takes a space, a bar and the like, as real dumps hold them. They are escaped later, with a note. */
const LENIENT_IRI = /<([^\x00-\x1f<>\\"]*)>[ \t]*/y;

/** Programs in Java write a character past U+FFFF as two escapes, which Turtle does not allow. */
const SURROGATE_PAIR = /\\\\|\\u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}/g;

/**
 * N3.js has no options for these, so two of its private members are replaced. Any release may change those, which is why
 * package.json names an exact version.
 */
export function lenientLexer(): Lexer {
  const lexer = new Lexer({ n3: false, comments: true }) as Lexer & {
    _unescape(text: string, ...rest: unknown[]): unknown;
  };
  const strict = lexer._unescape.bind(lexer);
  return Object.assign(lexer, {
    _unescapedIri: LENIENT_IRI,
    _unescape: (text: string, ...rest: unknown[]) =>
      strict(text.includes('\\u') ? withPairsJoined(text) : text, ...rest),
  });
}

function withPairsJoined(text: string): string {
  return text.replace(SURROGATE_PAIR, (found) => (found === '\\\\' ? found : JSON.parse(`"${found}"`)));
}
