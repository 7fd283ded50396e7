import type { Position } from '@accession/jobs';
import {
  flatRecordOf,
  hasScheme,
  inOaiRecord,
  isBlank,
  limitPassedBy,
  type Note,
  oaiIdStatedBy,
  originalOf,
  originalOfLines,
  pack,
  type RdfRecord,
  rdfId,
  rdfRecordOf,
  type Triple,
  whyRdfIsTooLarge,
} from '@accession/records';
import type { BlankNodes } from './blank-nodes.ts';
import type { UnnumberedItem } from './item-list.ts';
import type { Gathered } from './rdf-runs.ts';
import type { SplitDump } from './split-dump.ts';

const MOST_NOTES = 20;
const NO_IRI: Note = {
  kind: 'no-iri',
  text: 'it is a blank node, so its id is made from its file, and a changed file will make a new record of it',
};

/** What a delivery says of one record. */
type Statements =
  | { readonly kind: 'whole'; readonly triples: readonly Triple[]; readonly oaiId: string | undefined }
  | { readonly kind: 'too large'; readonly reason: string };

/** Makes a record, or a rejection, of all that a delivery says of one subject. */
export class RdfItems {
  readonly #blankNodes: BlankNodes;
  readonly #splitDump: SplitDump;
  readonly #maxRecordBytes: number;

  constructor(blankNodes: BlankNodes, splitDump: SplitDump, maxRecordBytes: number) {
    this.#blankNodes = blankNodes;
    this.#splitDump = splitDump;
    this.#maxRecordBytes = maxRecordBytes;
  }

  itemOf({ subject, text, runs }: Gathered, position: Position): UnnumberedItem {
    const id = rdfId(isBlank(subject) ? this.#blankNodes.lastingLabelOf(subject) : subject);
    if (text !== undefined && !whyRdfIsTooLarge(text, this.#maxRecordBytes)) {
      return { kind: 'record', position, record: pack({ format: 'rdf', id, data: text }), notes: [] };
    }

    // A relative IRI does not tell which record was meant.
    const key = isBlank(id) || hasScheme(id) ? ({ format: 'rdf', id } as const) : undefined;
    const statements = this.#withoutRepeats(runs());
    if (statements.kind === 'too large') return { kind: 'rejected', position, key, reason: statements.reason };
    const { triples, oaiId } = statements;
    const badLine = triples.find(({ unparsed }) => unparsed !== undefined)?.flaw;
    if (badLine) {
      const at = triples.some(mayHoldNextLine) ? { ...position, hidesMore: true as const } : position;
      return { kind: 'rejected', position: at, key, reason: badLine, original: originalOfLines(triples) };
    }

    const reason = triples.find(({ flaw }) => flaw)?.flaw;
    const record = { format: 'rdf', id, data: this.#textOf(subject, triples) } as const;
    if (reason) {
      return { kind: 'rejected', position, key, reason, original: inOaiRecord(originalOf(record), oaiId, id) };
    }
    const notes = isBlank(id) ? [...notesOf(triples), NO_IRI] : notesOf(triples);
    return { kind: 'record', position, record: { ...pack(record), ...(oaiId && { oaiId }) }, notes };
  }

  /** It stops reading as soon as the triples pass a limit, so a huge record never fills the memory. */
  #withoutRepeats(runs: Iterable<Triple[]>): Statements {
    const triples = new Map<string, Triple>();
    let bytes = 0;
    let oaiId: string | undefined;
    for (const run of runs) {
      for (const triple of this.#splitDump.renamed(run)) {
        if (triple.isOverlong && triple.flaw) return { kind: 'too large', reason: triple.flaw };
        const stated = oaiIdStatedBy(triple);
        oaiId = stated ?? triple.oaiId ?? oaiId;
        if (stated !== undefined) continue;
        const line = `${triple.subject} ${triple.predicate} ${triple.unparsed ?? triple.object} .\n`;
        const seen = triples.get(line);
        if (!seen) bytes += Buffer.byteLength(line);
        if (!seen || triple.flaw || (triple.notes && !seen.flaw)) triples.set(line, triple);
      }
      const reason = limitPassedBy({ bytes, triples: triples.size }, this.#maxRecordBytes);
      if (reason) return { kind: 'too large', reason };
    }
    return { kind: 'whole', triples: [...triples.values()], oaiId };
  }

  #textOf(subject: string, triples: readonly Triple[]): RdfRecord {
    const nodes = triples.map(({ object }) => object).filter(isBlank);
    if (nodes.length === 0 && !isBlank(subject)) return flatRecordOf(triples);
    const shared = this.#blankNodes.sharedAmong(nodes);
    if (isBlank(subject)) shared.add(subject);
    const labels = new Map([...shared].map((node) => [node, this.#blankNodes.lastingLabelOf(node)]));
    return rdfRecordOf(subject, triples, labels);
  }
}

/** A line that has lost its end runs into the next, which may be all that there is of another record. */
function mayHoldNextLine({ unparsed = '' }: Triple): boolean {
  return unparsed.split('<').length > 3;
}

function notesOf(triples: readonly Triple[]): Note[] {
  const byText = new Map(triples.flatMap(({ notes = [] }) => notes.map((note) => [note.text, note])));
  return [...byText.values()].slice(0, MOST_NOTES);
}
