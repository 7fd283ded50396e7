import { Lexer } from 'n3';

/** Also takes a space, a bar and the like, as real dumps hold them. They are escaped later, with a note. */
const LENIENT_IRI = /<([^\x00-\x1f<>\\"]*)>[ \t]*/y;

/** Programs in Java write a character past U+FFFF as two escapes, which Turtle does not allow. */
const SURROGATE_PAIR = /\\\\|\\u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}/g;

/**
 * N3.js has no options for what is done here, so these private members of its lexer are used. Any release may change them,
 * which is why package.json names an exact version.
 */
interface PrivateMembers {
  /** The text that is no token yet. */
  _input: string | null | undefined;
  _line: number;
  _unescapedIri: RegExp;
  _unescape(text: string, ...rest: unknown[]): unknown;
}

/** The lexer of N3.js, made to take two common faults, and to let another reader take some of the text. */
export class LenientLexer {
  readonly n3 = new Lexer({ n3: false, comments: true }) as Lexer & PrivateMembers;

  constructor() {
    const strict = this.n3._unescape.bind(this.n3);
    this.n3._unescape = (text, ...rest) => strict(text.includes('\\u') ? withPairsJoined(text) : text, ...rest);
    this.n3._unescapedIri = LENIENT_IRI;
  }

  get hasUsedAllText(): boolean {
    return this.n3._input === '';
  }

  /** Counts the lines of a text that it will not be given, and tells which line it has come to. */
  skip(text: string): number {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.n3._line += 1;
    return this.n3._line;
  }
}

function withPairsJoined(text: string): string {
  return text.replace(SURROGATE_PAIR, (found) => (found === '\\\\' ? found : JSON.parse(`"${found}"`)));
}
