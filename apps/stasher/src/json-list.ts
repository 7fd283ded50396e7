const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

const MOST_MEBIBYTES = 16;

/**
 * Takes apart a JSON object with one long list, like `{"meta": {…}, "deposits": […]}`, as its bytes come. Items
 * come out as their own text, since parsing and writing one again would round its large numbers. It is for the
 * caller to parse them.
 */
export class JsonListSplitter {
  readonly #name: string;
  readonly #opening: RegExp;
  /** The text so far, less the items. */
  #envelope = '';
  /** Bytes of earlier chunks that are not yet part of an item or of the envelope. */
  #held: Buffer[] = [];
  #depth = 0;
  #inList = false;
  #inString = false;
  #escaped = false;

  constructor(name: string) {
    this.#name = name;
    this.#opening = new RegExp(`"${name}"\\s*:\\s*\\[$`);
  }

  /** The items that these bytes complete. */
  push(bytes: Uint8Array): string[] {
    const chunk = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const items: string[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      if (this.#inString) {
        at = this.#endOfString(chunk, at);
        continue;
      }
      const byte = chunk[at];
      if (byte === QUOTE) this.#inString = true;
      else if (this.#inList && this.#depth === 2 && (byte === COMMA || byte === CLOSE_LIST)) {
        const item = this.#take(chunk, start, at).trim();
        if (item !== '' || byte === COMMA) items.push(item);
        start = byte === COMMA ? at + 1 : at;
        if (byte === CLOSE_LIST) [this.#inList, this.#depth] = [false, 1];
      } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) this.#depth--;
      else if ((byte === OPEN_LIST || byte === OPEN_OBJECT) && ++this.#depth === 2 && byte === OPEN_LIST) {
        this.#envelope += this.#take(chunk, start, at + 1);
        start = at + 1;
        this.#inList = this.#opening.test(this.#envelope);
      }
    }
    this.#held.push(chunk.subarray(start));
    if (this.#held.reduce((sum, held) => sum + held.length, this.#envelope.length) > MOST_MEBIBYTES * 2 ** 20) {
      throw new SyntaxError(`one value is longer than ${MOST_MEBIBYTES} MiB`);
    }
    return items;
  }

  /** The object with its list empty. Throws a `SyntaxError` if the text was cut short, or had no such list. */
  end(): Record<string, unknown> {
    if (this.#depth > 0) throw new SyntaxError('the JSON is cut short');
    const object = JSON.parse((this.#envelope + this.#take(Buffer.alloc(0), 0, 0)).trim());
    if (!Array.isArray(object?.[this.#name])) throw new SyntaxError(`there is no list of "${this.#name}"`);
    return object;
  }

  #endOfString(chunk: Buffer, from: number): number {
    let at = this.#escaped ? from + 1 : from;
    while (at < chunk.length && chunk[at] !== QUOTE) at += chunk[at] === BACKSLASH ? 2 : 1;
    this.#inString = at >= chunk.length;
    this.#escaped = at > chunk.length;
    return at;
  }

  #take(chunk: Buffer, start: number, end: number): string {
    if (this.#held.length === 0) return chunk.toString('utf8', start, end);
    return Buffer.concat([...this.#held.splice(0), chunk.subarray(start, end)]).toString();
  }
}
