/*
 * The parsers build their terms through a factory. Theirs tidy what they are given: they put language tags in lower
 * case and forget an explicit xsd:string. This one keeps the spelling.
 */
import type * as RDF from '@rdfjs/types';
import type { Note } from '../note.ts';
import { quoted } from './literal.ts';
import type { Triple } from './triple.ts';

class Term {
  readonly termType: RDF.Term['termType'];
  readonly value: string;
  readonly language: string | RDF.DirectionalLanguage | undefined;
  readonly datatype: RDF.NamedNode | undefined;

  constructor(termType: Term['termType'], value: string, tag?: string | RDF.NamedNode | RDF.DirectionalLanguage) {
    const isDatatype = typeof tag === 'object' && 'termType' in tag;
    this.termType = termType;
    this.value = value;
    this.language = isDatatype ? undefined : tag;
    this.datatype = isDatatype ? tag : undefined;
  }

  /** N3.js names a term by this in its errors. */
  get id(): string {
    return this.value;
  }

  equals(other?: Term | null): boolean {
    return (
      other?.termType === this.termType &&
      other.value === this.value &&
      other.language === this.language &&
      other.datatype?.value === this.datatype?.value
    );
  }
}

const DEFAULT_GRAPH = new Term('DefaultGraph', '');

/** One for each entry, so that the same entry always gives the same labels. */
export function newTermFactory(): RDF.DataFactory {
  let unlabelled = 0;
  const factory = {
    namedNode: (iri: string) => new Term('NamedNode', iri),
    // A label that an entry gives has no space left in it, so it cannot be one that is made here.
    blankNode: (label?: string) => new Term('BlankNode', label ? label.replace(/[%\s]/g, encodeURI) : ` ${++unlabelled}`),
    literal: (text: string, tag?: string | RDF.NamedNode) => new Term('Literal', text, tag),
    defaultGraph: () => DEFAULT_GRAPH,
    quad: (subject: Term, predicate: Term, object: Term, graph = DEFAULT_GRAPH) => ({
      termType: 'Quad',
      subject,
      predicate,
      object,
      graph,
    }),
  };
  // The parsers call nothing else.
  return factory as unknown as RDF.DataFactory;
}

interface Findings {
  notes?: Note[];
  flaw?: string;
}

const GRAPH_NAME_DROPPED: Note = { kind: 'graph-name-dropped', text: 'the name of its graph was dropped' };

/** Repairs what can be repaired with certainty, and marks a triple that a reader of our dumps would choke on. */
export function tripleOf(quad: RDF.BaseQuad): Triple {
  const found: Findings = quad.graph.termType === 'DefaultGraph' ? {} : { notes: [GRAPH_NAME_DROPPED] };
  const subject = spell(quad.subject, found);
  const predicate = spell(quad.predicate, found);
  const object = spell(quad.object, found);
  if (found.flaw) found.flaw = `${found.flaw}, at the property ${predicate}`;
  return { subject, predicate, object, ...found };
}

function spell(term: RDF.Term, found: Findings): string {
  if (term.termType === 'NamedNode') return spellIri(term.value, found);
  if (term.termType === 'BlankNode') return `_:${encodeURIComponent(wellFormed(term.value))}`;
  if (term.termType === 'Literal') return spellLiteral(term as Term, found);
  found.flaw = 'it holds a triple term of RDF 1.2, where only RDF 1.1 can be loaded';
  const { subject, predicate, object } = term as RDF.BaseQuad;
  return `<<( ${spell(subject, {})} ${spell(predicate, {})} ${spell(object, {})} )>>`;
}

const PLAIN_IRI = /^[a-z][a-z\d+.-]*:[^\x00-\x20"<>\\^`{|}\x7f-\x9f\ud800-\udfff\ufffe\uffff]*$/i;
const SCHEME = /^[a-z][a-z\d+.-]*:/i;
/** RFC 3987, section 3.1, lets these be escaped on the way in. */
const UNESCAPED = /[ "<>\\^`{|}]/g;
const NOT_IN_IRI = /[\x00-\x1f\x7f-\x9f\p{Surrogate}\ufffe\uffff]/u;
const NOT_IN_TEXT = /[\0\p{Surrogate}\ufffe\uffff]/u;

function spellIri(iri: string, found: Findings): string {
  if (PLAIN_IRI.test(iri)) return `<${iri}>`;
  const forbidden = NOT_IN_IRI.exec(iri)?.[0];
  if (forbidden) found.flaw = `the IRI ${JSON.stringify(iri)} holds ${codePoint(forbidden)}, which no IRI may hold`;
  else if (!SCHEME.test(iri)) found.flaw = `${JSON.stringify(iri)} is not an IRI: expected a scheme, like "https:"`;
  const escaped = iri.replace(/^ +| +$/g, '').replace(UNESCAPED, encodeURIComponent);
  if (escaped !== iri) repaired(found, `${JSON.stringify(iri)} is not a valid IRI, and became <${escaped}>`);
  return `<${wellFormed(quoted(escaped).slice(1, -1))}>`;
}

function spellLiteral({ value, language, datatype }: Term, found: Findings): string {
  const forbidden = NOT_IN_TEXT.exec(value)?.[0];
  if (forbidden) found.flaw = `a value holds ${codePoint(forbidden)}, which RDF text may not hold`;
  const text = forbidden ? wellFormed(quoted(value)) : quoted(value);
  if (datatype) return `${text}^^${spellIri(datatype.value, found)}`;
  const { language: tag, direction } = typeof language === 'object' ? language : { language, direction: undefined };
  if (direction) found.flaw = `a value has the text direction "${direction}" of RDF 1.2, where only RDF 1.1 can be loaded`;
  return tag ? `${text}@${spellLanguage(tag, found)}${direction ? `--${direction}` : ''}` : text;
}

function spellLanguage(tag: string, found: Findings): string {
  const hyphenated = tag.replaceAll('_', '-');
  if (!/^[a-z]+(-[a-z\d]+)*$/i.test(hyphenated)) {
    found.flaw = `${JSON.stringify(tag)} is not a language tag: expected one like "en" or "en-GB"`;
    return quoted(tag).slice(1, -1);
  }
  if (hyphenated !== tag) repaired(found, `the language tag "${tag}" became "${hyphenated}"`);
  return hyphenated;
}

function repaired(found: Findings, text: string): void {
  found.notes = [...(found.notes ?? []), { kind: 'repaired', text }];
}

function codePoint(character: string): string {
  return `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Half a surrogate pair cannot be stored, so it is shown as its escape. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, (half) => JSON.stringify(half).slice(1, -1));
}
