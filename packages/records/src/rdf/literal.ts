const ESCAPES: Readonly<Record<string, string>> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Text between quotes, with only escapes that N-Triples, Turtle, SPARQL and JSON all share. */
export function quoted(text: string): string {
  const escaped = text.replace(
    /["\\\x00-\x1f\x7f]/g,
    (character) => ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`,
  );
  return `"${escaped}"`;
}

/** The text of a literal, or an IRI without its brackets. */
export function termText(term: string): string {
  return term.startsWith('"') ? JSON.parse(term.slice(0, term.lastIndexOf('"') + 1)) : term.slice(1, -1);
}

/** Empty for any term but a literal with a language tag. */
export function languageOf(term: string): string {
  if (!term.startsWith('"')) return '';
  const end = term.lastIndexOf('"');
  return term[end + 1] === '@' ? term.slice(end + 2) : '';
}
