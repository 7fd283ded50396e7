import type { Note } from '../note.ts';
import { whatDatatypeExpects } from './datatypes.ts';
import { hasScheme, RELATIVE_IRI, withoutMark } from './relative-iris.ts';
import type { Literal, Term } from './term.ts';
import { quoted, type Triple } from './triple.ts';

interface Findings {
  notes?: Note[];
  flaw?: string;
}

const GRAPH_NAME_DROPPED: Note = { kind: 'graph-name-dropped', text: 'the name of its graph was dropped' };
const ONLY_RDF_1_1 = 'of RDF 1.2, and only RDF 1.1 can be loaded';

/** As the content of a character class. An IRI with a scheme and none of these needs no closer look. */
export const NOT_IN_PLAIN_IRI = String.raw`\x00-\x20"<>\\^\x60{|}\x7f-\x9f\ud800-\udfff\ufffe\uffff`;
const PLAIN_IRI = new RegExp(String.raw`^[a-zA-Z][a-zA-Z\d+.-]*:[^${NOT_IN_PLAIN_IRI}]*$`);
/** RFC 3987, section 3.1, lets these be escaped on the way in. */
const UNESCAPED = /[ "<>\\^`{|}]/g;
const NOT_IN_IRI = /[\x00-\x1f\x7f-\x9f\p{Surrogate}\ufffe\uffff]/u;
const NOT_IN_TEXT = /[\0\p{Surrogate}\ufffe\uffff]/u;

/**
 * Writes the terms as N-Triples does. It repairs what can be repaired with certainty, and adds a note. A triple that other
 * programs could not read in a dump gets a flaw.
 */
export function tripleOf(subject: Term, predicate: Term, object: Term, inNamedGraph = false): Triple {
  const found: Findings = inNamedGraph ? { notes: [GRAPH_NAME_DROPPED] } : {};
  const terms = { subject: spell(subject, found), predicate: spell(predicate, found), object: spell(object, found) };
  if (found.flaw) found.flaw += ` (at ${terms.predicate})`;
  return found.notes || found.flaw ? { ...terms, ...found } : terms;
}

function spell(term: Term, found: Findings): string {
  switch (term.termType) {
    case 'NamedNode':
      return spellIri(term.value, found);
    case 'BlankNode':
      return `_:${encodeURIComponent(withLoneSurrogatesEscaped(term.value))}`;
    case 'Literal':
      return spellLiteral(term, found);
    case 'Quad':
      found.flaw = `it holds a triple term ${ONLY_RDF_1_1}`;
      return `<<( ${spell(term.subject, {})} ${spell(term.predicate, {})} ${spell(term.object, {})} )>>`;
  }
}

function spellIri(resolved: string, found: Findings): string {
  const given = withoutMark(resolved) ?? resolved;
  if (given !== resolved && !found.notes?.includes(RELATIVE_IRI)) found.notes = [...(found.notes ?? []), RELATIVE_IRI];
  if (PLAIN_IRI.test(given)) return `<${given}>`;
  const escaped = given.trim().replace(UNESCAPED, encodeURIComponent);
  const forbidden = NOT_IN_IRI.exec(escaped)?.[0];
  if (forbidden) found.flaw = `${shown(given)} holds ${codePoint(forbidden)}, which no IRI may hold`;
  else if (!hasScheme(escaped)) found.flaw = `${shown(given)} is not an IRI: expected one like "https://example.org/a"`;
  else if (escaped !== given) noteRepair(found, `${shown(given)} is not a valid IRI, and became ${shown(escaped)}`);
  return `<${withLoneSurrogatesEscaped(quoted(escaped).slice(1, -1))}>`;
}

function spellLiteral({ value, datatype, language, direction }: Literal, found: Findings): string {
  const forbidden = NOT_IN_TEXT.exec(value)?.[0];
  if (forbidden) found.flaw = `a value holds ${codePoint(forbidden)}, which RDF text may not hold`;
  const text = forbidden ? withLoneSurrogatesEscaped(quoted(value)) : quoted(value);
  const expected = datatype && whatDatatypeExpects(datatype, value);
  if (expected)
    found.notes = [
      ...(found.notes ?? []),
      { kind: 'invalid-literal', text: `${shown(value)} is not a valid ${expected}` },
    ];
  if (datatype !== undefined) return `${text}^^${spellIri(datatype, found)}`;
  if (!language) return text;
  if (direction) found.flaw = `a value has a text direction ${ONLY_RDF_1_1}`;
  return `${text}@${spellLanguage(language, found)}${direction ? `--${direction}` : ''}`;
}

function spellLanguage(given: string, found: Findings): string {
  const tag = given.trim().replaceAll('_', '-');
  if (!/^[a-z]+(-[a-z\d]+)*$/i.test(tag)) {
    found.flaw = `${shown(given)} is not a language tag: expected one like "en" or "en-GB"`;
  } else if (tag !== given) {
    noteRepair(found, `the language tag ${shown(given)} became ${shown(tag)}`);
  }
  return withLoneSurrogatesEscaped(quoted(tag).slice(1, -1));
}

function noteRepair(found: Findings, text: string): void {
  found.notes = [...(found.notes ?? []), { kind: 'repaired', text }];
}

function shown(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}

function codePoint(character: string): string {
  return `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Half a surrogate pair cannot be stored, so its escape stands for it. */
function withLoneSurrogatesEscaped(text: string): string {
  return text.replace(/\p{Surrogate}/gu, (half) => JSON.stringify(half).slice(1, -1));
}
