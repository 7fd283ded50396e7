import type { SaxesTagNS } from 'saxes';

const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\t': '&#x9;',
  '\n': '&#xA;',
  '\r': '&#xD;',
};

export const XMLNS = 'http://www.w3.org/2000/xmlns/';

/** The content of a property with `rdf:parseType="Literal"`, in Exclusive XML Canonicalization as RDF/XML asks. */
export class XmlLiteral {
  text = '';
  /** The namespaces that the text has declared at this point, by prefix. */
  readonly #declared = new Map<string, string>();
  /** For each open element, the declarations that its own have hidden. */
  readonly #hidden: [prefix: string, uri: string][][] = [];

  get depth(): number {
    return this.#hidden.length;
  }

  open(tag: SaxesTagNS): void {
    const attributes = Object.values(tag.attributes).filter(({ uri }) => uri !== XMLNS);
    attributes.sort((a, b) => (`${a.uri} ${a.local}` < `${b.uri} ${b.local}` ? -1 : 1));
    const used = [tag, ...attributes.filter(({ prefix }) => prefix !== '')].filter(({ prefix }) => prefix !== 'xml');
    const hidden: [string, string][] = [];
    this.text += `<${tag.name}`;
    for (const { prefix, uri } of used.sort((a, b) => (a.prefix < b.prefix ? -1 : 1))) {
      const before = this.#declared.get(prefix) ?? '';
      if (before === uri) continue;
      this.#addAttribute(prefix ? `xmlns:${prefix}` : 'xmlns', uri);
      this.#declared.set(prefix, uri);
      hidden.push([prefix, before]);
    }
    for (const { name, value } of attributes) this.#addAttribute(name, value);
    this.text += '>';
    this.#hidden.push(hidden);
  }

  addText(text: string): void {
    this.text += text.replace(/[&<>\r]/g, escaped);
  }

  addComment(comment: string): void {
    this.text += `<!--${comment}-->`;
  }

  close({ name }: SaxesTagNS): void {
    this.text += `</${name}>`;
    for (const [prefix, uri] of this.#hidden.pop() ?? []) this.#declared.set(prefix, uri);
  }

  #addAttribute(name: string, value: string): void {
    this.text += ` ${name}="${value.replace(/[&<"\t\n\r]/g, escaped)}"`;
  }
}

function escaped(character: string): string {
  return ESCAPES[character] ?? character;
}
