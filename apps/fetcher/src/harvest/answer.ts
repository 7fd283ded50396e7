import { createHash, hash } from 'node:crypto';
import { Parser } from 'htmlparser2';

/** What an answer of a provider says around its records. */
export interface Answer {
  /** The text of each element outside the records, by its local name. */
  readonly texts: ReadonlyMap<string, readonly string[]>;
  readonly error: { readonly code: string; readonly message: string } | undefined;
  /** How many records it holds, deleted ones included. */
  readonly records: number;
  /** A number for each record's identifier, which takes less room than its text. */
  readonly idHashes: readonly number[];
  readonly latestDatestamp: string;
  /** A hash that is the same for answers that hold the same records. */
  readonly digest: string;
  /** Empty at the end of a list, and `undefined` where the element is missing. */
  readonly token: string | undefined;
  readonly listSize: number | undefined;
  /** The name of its first record's root element, if none of its records is MARC or RDF. */
  readonly otherFormat: string | undefined;
  readonly isRdf: boolean;
}

const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';
const MARC_ROOTS = ['record', 'collection'];
const MOST_DEPTH = 1000;
const MOST_TEXTS = 2000;
const LONGEST_TEXT = 65_536;
const MOST_BYTES_WITHOUT_TAG = 64 << 20;

/**
 * Reads an answer piece by piece. The parser forgives errors, since a bad record must not stop the harvest: the extractor
 * rejects that record later. What it does not forgive is an answer that is cut off, or is not OAI-PMH.
 */
export class AnswerReader {
  readonly #decoder = new TextDecoder();
  readonly #hash = createHash('sha256');
  readonly #parser = new Parser(
    {
      onopentag: (name, attributes) => this.#open(name.slice(name.indexOf(':') + 1), attributes),
      ontext: (text) => this.#addText(text),
      onclosetag: (_, isImplied) => this.#close(isImplied),
    },
    { xmlMode: true },
  );
  readonly #path: string[] = [];
  readonly #texts = new Map<string, string[]>();
  readonly #errorCodes: string[] = [];
  readonly #idHashes: number[] = [];
  #latestDatestamp = '';
  /** Where in the path the root is. PHP's warnings can come before it. */
  #rootAt: number | undefined;
  #hasEnded = false;
  #isInRecord = false;
  #text = '';
  #unhashed = '';
  #bytesSinceTag = 0;
  #textCount = 0;
  #records = 0;
  #listSize: number | undefined;
  #format: string | undefined;
  #isMarc = false;
  #declaresRdf = false;

  write(bytes: Uint8Array): void {
    this.#bytesSinceTag += bytes.length;
    if (this.#bytesSinceTag > MOST_BYTES_WITHOUT_TAG) throw new Error('its answer is not XML');
    this.#parser.write(this.#decoder.decode(bytes, { stream: true }));
    this.#hash.update(this.#unhashed);
    this.#unhashed = '';
  }

  end(): Answer {
    if (this.#rootAt === undefined) throw new Error('its answer is not OAI-PMH, and may be a web page');
    if (!this.#hasEnded) throw new Error('its answer is cut off');
    const texts = this.#texts;
    const errors = this.#errorCodes.map((code, index) => ({ code, message: texts.get('error')?.[index] ?? '' }));
    return {
      texts,
      error: errors.find(({ code }) => code !== 'noRecordsMatch') ?? errors[0],
      records: this.#records,
      idHashes: this.#idHashes,
      latestDatestamp: this.#latestDatestamp,
      digest: this.#hash.digest('base64'),
      token: texts.get('resumptionToken')?.at(-1),
      listSize: this.#listSize,
      otherFormat: this.#isMarc || this.#declaresRdf ? undefined : this.#format,
      isRdf: this.#declaresRdf && !this.#isMarc,
    };
  }

  #open(name: string, attributes: Record<string, string>): void {
    const parent = this.#path.at(-1);
    if (name === 'OAI-PMH') this.#rootAt ??= this.#path.length;
    if (this.#path.push(name) > MOST_DEPTH) throw new Error(`its answer is nested more than ${MOST_DEPTH} deep`);
    [this.#text, this.#bytesSinceTag] = ['', 0];
    if (name === 'record' && parent === 'ListRecords') {
      this.#records += 1;
      this.#isInRecord = true;
    } else if (name === 'resumptionToken') {
      // At any depth, or a record that lacks its end tag would hide that the list goes on.
      this.#isInRecord = false;
      this.#listSize = Number(attributes.completeListSize) || undefined;
    } else if (name === 'error' && parent === 'OAI-PMH') this.#errorCodes.push(attributes.code ?? '');
    else if (parent === 'metadata') {
      this.#format ??= name;
      this.#isMarc ||= MARC_ROOTS.includes(name);
    }
    const values = Object.values(attributes);
    this.#declaresRdf ||= values.includes(RDF);
    if (this.#isInRecord) this.#unhashed += `<${name} ${values}>`;
  }

  #addText(text: string): void {
    if (this.#isInRecord) this.#unhashed += text;
    if (this.#text.length < LONGEST_TEXT) this.#text += text;
  }

  #close(isImplied: boolean): void {
    const name = this.#path.pop() ?? '';
    if (this.#path.length === this.#rootAt) this.#hasEnded ||= !isImplied;
    if (name === 'ListRecords' && isImplied && this.#records > 0) throw new Error('its list is cut off');
    if (this.#path.at(-1) === 'header' && this.#path.at(-3) === 'ListRecords')
      this.#noteHeader(name, this.#text.trim());
    if (this.#isInRecord) this.#isInRecord = this.#path.at(-1) !== 'ListRecords' && name !== 'ListRecords';
    else if (name === 'resumptionToken' || ++this.#textCount <= MOST_TEXTS) {
      const earlier = name === 'resumptionToken' ? [] : (this.#texts.get(name) ?? []);
      this.#texts.set(name, [...earlier, this.#text.trim()]);
    }
    this.#text = '';
  }

  #noteHeader(name: string, text: string): void {
    if (name === 'identifier') this.#idHashes.push(Number.parseInt(hash('sha256', text).slice(0, 13), 16));
    if (name === 'datestamp' && text > this.#latestDatestamp) this.#latestDatestamp = text;
  }
}
