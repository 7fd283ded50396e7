import { JsonScanner } from '@accession/records';

const MOST_MEBIBYTES = 16;

/**
 * Takes apart a JSON object with one long list, like `{"meta": {…}, "deposits": […]}`, as its bytes come. Items
 * come out as their own text, since parsing and writing one again would round its large numbers. It is for the
 * caller to parse them.
 */
export class JsonListSplitter {
  readonly #name: string;
  readonly #opening: RegExp;
  readonly #scanner = new JsonScanner('{}[],');
  /** The text so far, less the items. */
  #envelope = '';
  /** Bytes of earlier chunks that are not yet part of an item or of the envelope. */
  #held: Buffer[] = [];
  #depth = 0;
  #inList = false;

  constructor(name: string) {
    this.#name = name;
    this.#opening = new RegExp(`"${name}"\\s*:\\s*\\[$`);
  }

  /** The items that these bytes complete. */
  push(bytes: Uint8Array): string[] {
    const chunk = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const items: string[] = [];
    let start = 0;
    // As Latin-1 each byte is one character, so an index in this text is an index in the chunk.
    const text = chunk.toString('latin1');
    for (let at = this.#scanner.next(text, 0); at >= 0; at = this.#scanner.next(text, at + 1)) {
      const character = text[at];
      if (this.#inList && this.#depth === 2 && (character === ',' || character === ']')) {
        const item = this.#take(chunk, start, at).trim();
        if (item !== '' || character === ',') items.push(item);
        start = character === ',' ? at + 1 : at;
        if (character === ']') [this.#inList, this.#depth] = [false, 1];
      } else if (character === ']' || character === '}') this.#depth--;
      else if ((character === '[' || character === '{') && ++this.#depth === 2 && character === '[') {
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

  #take(chunk: Buffer, start: number, end: number): string {
    if (this.#held.length === 0) return chunk.toString('utf8', start, end);
    return Buffer.concat([...this.#held.splice(0), chunk.subarray(start, end)]).toString();
  }
}
