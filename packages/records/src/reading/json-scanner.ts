const [LINE_FEED, QUOTE, BACKSLASH] = [0x0a, 0x22, 0x5c];
const ASCII_CODES = 128;

/**
 * Finds the punctuation of JSON that stands outside its strings. That is enough to cut a large file into
 * values, which `JSON.parse` then reads and checks. The text may come in pieces that are cut anywhere.
 */
export class JsonScanner {
  readonly #isSought = new Uint8Array(ASCII_CODES);
  readonly #ignoresStrayQuotes: boolean;
  #inString = false;
  /** The last piece ended inside a string, with a backslash that escapes the next character. */
  #escaped = false;

  /**
   * `characters` are those to find. With `ignoresStrayQuotes`, a quote that is not closed on its line begins no string, so
   * a lost quote upsets only that line. Each text then stands alone, and nothing is carried from one to the next.
   */
  constructor(characters: string, { ignoresStrayQuotes = false }: { readonly ignoresStrayQuotes?: boolean } = {}) {
    for (const character of characters) this.#isSought[character.charCodeAt(0)] = 1;
    this.#ignoresStrayQuotes = ignoresStrayQuotes;
  }

  /** The index of the first such character at `from` or later. After -1, go on with the next piece, from 0. */
  next(text: string, from: number): number {
    for (let at = this.#inString ? this.#endOfString(text, from) + 1 : from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) at = this.#ignoresStrayQuotes ? endOfStringInLine(text, at) : this.#endOfString(text, at + 1);
      else if (code < ASCII_CODES && this.#isSought[code] === 1) return at;
    }
    return -1;
  }

  /** The index of the closing quote, or an index past the text if the string goes on in the next piece. */
  #endOfString(text: string, from: number): number {
    let at = this.#escaped ? from + 1 : from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) break;
      if (code === BACKSLASH) at++;
    }
    this.#inString = at >= text.length;
    this.#escaped = at > text.length;
    return at;
  }
}

/** The index of the closing quote, or of the opening quote if its line has no other. */
function endOfStringInLine(text: string, opening: number): number {
  for (let at = opening + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at;
    if (code === LINE_FEED) break;
    if (code === BACKSLASH && text.charCodeAt(at + 1) !== LINE_FEED) at++;
  }
  return opening;
}
