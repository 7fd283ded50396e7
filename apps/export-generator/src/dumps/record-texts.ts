import type { HeldRecord } from '@accession/catalogue';
import { type Scope, withoutHidden } from '@accession/publishing';
import { csvLine, recordFromText, toMarcXml, toTurtle, triplesOf } from '@accession/records';
import { recordRow } from './record-row.ts';

export interface Batch {
  readonly records: readonly HeldRecord[];
  readonly scope: Scope;
  readonly escapeFormulas: boolean;
}

/** What some records add to one dump. */
export interface Piece {
  readonly bytes: Uint8Array;
  readonly entities: number;
  readonly triples: number;
}

export type Pieces = Readonly<Record<'ttl' | 'csv' | 'xml', Piece>>;

/** Each record is parsed once for all three dumps. */
export function piecesOf({ records, scope, escapeFormulas }: Batch): Pieces {
  const [turtle, csv, xml] = [new PieceWriter(), new PieceWriter(), new PieceWriter()];
  for (const held of records) {
    const whole = { ...held, ...recordFromText(held, held.text) };
    const record = whole.format === 'marc' ? { ...whole, data: withoutHidden(scope, whole.data) } : whole;
    const triples = triplesOf(held.source, record);
    turtle.add(toTurtle(triples), triples.length);
    csv.add(csvLine(recordRow(held.source, record, triples), escapeFormulas));
    if (record.format === 'marc') xml.add(toMarcXml(record.data));
  }
  return { ttl: turtle.finish(), csv: csv.finish(), xml: xml.finish() };
}

const MOST_BYTES_PER_UNIT = 3;

// Texts become bytes one by one. Joined first, their many small parts would outlive the quick garbage collections.
class PieceWriter {
  #bytes = Buffer.allocUnsafeSlow(256 * 1024);
  #filled = 0;
  #entities = 0;
  #triples = 0;

  add(text: string, triples = 0): void {
    const needed = this.#filled + text.length * MOST_BYTES_PER_UNIT;
    if (needed > this.#bytes.length) {
      const larger = Buffer.allocUnsafeSlow(2 * needed);
      this.#bytes.copy(larger, 0, 0, this.#filled);
      this.#bytes = larger;
    }
    this.#filled += this.#bytes.write(text, this.#filled);
    this.#entities += 1;
    this.#triples += triples;
  }

  finish(): Piece {
    return { bytes: this.#bytes.subarray(0, this.#filled), entities: this.#entities, triples: this.#triples };
  }
}
