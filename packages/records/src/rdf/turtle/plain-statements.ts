/*
 * Most statements in most Turtle are plain: they hold full IRIs, prefixed names and values on one line, and nothing that
 * needs a repair or a note. Their terms are already spelt almost as in N-Triples, so one regular expression reads each
 * triple, several times as fast as N3.js does.
 *
 * This reader never reports an error. It stops before any statement that is not plain, or not whole, and N3.js reads that.
 */
import { whatDatatypeExpects } from '../datatypes.ts';
import type { Growth } from '../growth.ts';
import { NOT_IN_PLAIN_IRI } from '../spelling.ts';
import { lengthOf, RDF, RDF_TYPE, type Triple, termText, XSD } from '../triple.ts';

const SPACE = String.raw`(?:[ \t\n]|\r\n)`;
const COMMENT = String.raw`#[^\r\n]*(?=[\r\n])`;
// The scheme has no "+", which leaves out the mark of an unstated base.
const IRI = String.raw`<[a-zA-Z][a-zA-Z\d.-]*:[^${NOT_IN_PLAIN_IRI}]*>`;
const NAME = String.raw`(?:[a-zA-Z][\w-]*)?:(?:\w(?:[\w.-]*[\w-])?)?`;
const NODE = `${IRI}|${NAME}`;
const CHARACTERS = String.raw`[^"\\\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]*`;
const STRING = String.raw`"${CHARACTERS}(?:\\["\\nrt]${CHARACTERS})*"`;
const LANGUAGE = String.raw`@(?!version)[a-zA-Z]{1,8}(?:-[a-zA-Z\d]{1,8})*`;
const VALUE = String.raw`(${NODE})|(${STRING})\^\^(${NODE})|(${STRING}(?:${LANGUAGE})?)|(\d+|true|false)`;
const PUNCTUATION = String.raw`(,|(?:;${SPACE}*)?\.(?=${SPACE})|;)`;

const WHOLE_IRI = new RegExp(`^${IRI}$`);
const SUBJECT = new RegExp(`(?:${SPACE}|${COMMENT})*(${NODE})(?=${SPACE})`, 'y');
/** After a comma there is no predicate. */
const PREDICATE_AND_OBJECT = new RegExp(`${SPACE}*(?:(${NODE}|a)${SPACE}+)?(?:${VALUE})${SPACE}*${PUNCTUATION}`, 'y');

const FORBIDDEN_DATATYPES = [`<${RDF}langString>`, `<${RDF}dirLangString>`];

export class PlainStatements {
  /** Each IRI has its opening bracket. */
  readonly #prefixes = new Map<string, string>();
  readonly #growth: Growth;

  constructor(growth: Growth) {
    this.#growth = growth;
  }

  setPrefix(prefix: string, iri: string): void {
    if (WHOLE_IRI.test(`<${iri}>`)) this.#prefixes.set(prefix, `<${iri}`);
    else this.#prefixes.delete(prefix);
  }

  /** Adds the triples of the plain statements that follow `start`, and tells where the last of these statements ends. */
  read(text: string, start: number, triples: Triple[]): number {
    for (let at = start; ; ) {
      const before = triples.length;
      const end = this.#readStatement(text, at, triples);
      if (end === undefined) {
        triples.length = before;
        return at;
      }
      at = end;
    }
  }

  #readStatement(text: string, start: number, triples: Triple[]): number | undefined {
    SUBJECT.lastIndex = start;
    const subject = this.#iriOf(SUBJECT.exec(text)?.[1]);
    if (subject === undefined) return undefined;
    PREDICATE_AND_OBJECT.lastIndex = SUBJECT.lastIndex;
    let predicate: string | undefined;
    let length = 0;
    for (let punctuation = ';'; punctuation === ';' || punctuation === ','; ) {
      const match = PREDICATE_AND_OBJECT.exec(text);
      if (!match || (punctuation === ',') !== (match[1] === undefined)) return undefined;
      if (punctuation === ';') predicate = match[1] === 'a' ? RDF_TYPE : this.#iriOf(match[1]);
      const object = this.#objectOf(match);
      if (predicate === undefined || object === undefined) return undefined;
      const triple = { subject, predicate, object };
      triples.push(triple);
      length += lengthOf(triple);
      punctuation = match[7] as string;
    }
    return this.#growth.spend(length) ? PREDICATE_AND_OBJECT.lastIndex : undefined;
  }

  #objectOf({ 2: node, 3: typed, 4: type, 5: untyped, 6: bare }: RegExpExecArray): string | undefined {
    if (bare !== undefined) return `"${bare}"^^<${XSD}${/\d/.test(bare) ? 'integer' : 'boolean'}>`;
    if (typed === undefined) return untyped ?? this.#iriOf(node);
    const datatype = this.#iriOf(type);
    if (datatype === undefined || FORBIDDEN_DATATYPES.includes(datatype)) return undefined;
    return whatDatatypeExpects(termText(datatype), termText(typed)) ? undefined : `${typed}^^${datatype}`;
  }

  #iriOf(node: string | undefined): string | undefined {
    if (node === undefined || node[0] === '<') return node;
    const colon = node.indexOf(':');
    const start = this.#prefixes.get(node.slice(0, colon));
    return start && `${start}${node.slice(colon + 1)}>`;
  }
}
