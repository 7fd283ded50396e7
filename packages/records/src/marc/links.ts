const LINK = /^((?:https?|ftp):\/\/(?:[\w.~:-]+@)?[\w.-]+(?::\d*)?(?=[/?#]|$)|urn:|mailto:)([^#]*)(?:#(.*))?$/is;
const NOT_IN_IRI = /[^\w.~:/?@!$&'()*+,;=%-]|%(?![\da-f]{2})/giu;
/** No authority's is near this long, and Virtuoso refuses an IRI of 1,900 bytes. */
const LONGEST_AUTHORITY = 1000;

/** The files whose control numbers give a URI by a fixed rule. */
const NUMBERED: readonly (readonly [number: RegExp, start: string])[] = [
  [/^\(OCoLC\)fst0*(\d+)$/, 'http://id.worldcat.org/fast/'],
  [/^\(DE-588\)(\d[\dX-]*)$/, 'https://d-nb.info/gnd/'],
  [/^\(DLC\)(n[bors]?\d+)$/, 'http://id.loc.gov/authorities/names/'],
  [/^\(DLC\)(sh\d+)$/, 'http://id.loc.gov/authorities/subjects/'],
  [/^\(DLC\)(gf\d+)$/, 'http://id.loc.gov/authorities/genreForms/'],
];

/** The link as an IRI in angle brackets, if it is an absolute link. */
export function linkIri(text: string): string | undefined {
  const [, start, rest = '', fragment] = LINK.exec(text) ?? [];
  if (start === undefined) return undefined;
  const escaped = (part: string): string => part.replace(NOT_IN_IRI, encodeURIComponent);
  return `<${start}${escaped(rest)}${fragment === undefined ? '' : `#${escaped(fragment)}`}>`;
}

/** The IRI that a heading's identifier stands for. A local control number has none. */
export function authorityIri(identifier: string): string | undefined {
  if (identifier.length > LONGEST_AUTHORITY) return undefined;
  // The punctuation that ends a heading often lands behind its identifier.
  const text = identifier.replace(/^\([^)]*\) ?(?=https?:|urn:)| ?[.,;]$/gi, '');
  if (text.startsWith('(')) return numberedIri(text.replaceAll(' ', ''));
  const iri = linkIri(text);
  return iri && iri.length <= LONGEST_AUTHORITY ? iri : undefined;
}

function numberedIri(text: string): string | undefined {
  for (const [pattern, start] of NUMBERED) {
    const number = pattern.exec(text)?.[1];
    if (number) return `<${start}${number}>`;
  }
  return undefined;
}
