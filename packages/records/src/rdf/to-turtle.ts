import { RDF_TYPE, type Triple } from './triple.ts';

/** One record's block in a dump. It needs no prefixes, and ends with a line feed. */
export function toTurtle(triples: readonly Triple[]): string {
  let text = '';
  let previous: Triple | undefined;
  for (const triple of triples) {
    const verb = triple.predicate === RDF_TYPE ? 'a' : triple.predicate;
    if (triple.subject !== previous?.subject) text += `${previous ? ' .\n' : ''}${triple.subject}\n  ${verb} `;
    else if (triple.predicate !== previous.predicate) text += ` ;\n  ${verb} `;
    else text += ',\n    ';
    text += triple.object;
    previous = triple;
  }
  return previous ? `${text} .\n` : '';
}
