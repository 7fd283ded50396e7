/*
 * Every MARC reader works in two steps. It cuts the entry into frames, one for each record, without parsing or decoding
 * them. Then `readFrames` has each frame parsed into a `RecordBuilder`. A `BadRecord` rejects only that frame.
 */
import { formatBytes } from '@accession/config';
import { mostParts, tooMany } from '../reading/limits.ts';
import type { MarcSyntax, Parsed, Place, ReadOptions } from '../reading/parsed.ts';
import { inOaiRecord } from '../rejects/oai-record.ts';
import type { MarcRecord } from './marc-record.ts';
import { BadRecord, RecordBuilder } from './record-builder.ts';

/** Bytes as a string, one character for each, so that they can be searched before their encoding is known. */
export type Raw = string;

/** The bytes of one record, and where they are. */
export interface Frame {
  /** Missing where it is over the size limit, or where there is nothing but a `flaw` to tell of. */
  readonly raw: Raw | undefined;
  readonly place: Omit<Place, 'number'>;
  /** Why it is rejected, where that is known without parsing it. */
  readonly flaw?: string;
  /** The identifier in its OAI-PMH header. */
  readonly oaiId?: string;
  /** It is a deleted OAI-PMH header, and no record. */
  readonly isDeletion?: boolean;
}

export interface Framing<F extends Frame> {
  readonly syntax: MarcSyntax;
  /** In batches, which saves an asynchronous step for each. */
  readonly frames: AsyncIterable<Iterable<F>>;
  parse(raw: Raw, builder: RecordBuilder, frame: F): Promise<MarcRecord>;
  /** What a rejected frame needs to stand in a file of its own. */
  standalone?(raw: Raw, frame: F): Raw;
}

export async function* readFrames<F extends Frame>(framing: Framing<F>, options: ReadOptions): AsyncGenerator<Parsed> {
  const tooLarge = `the record is larger than ${formatBytes(options.maxRecordBytes)}, the limit set by MAX_RECORD_BYTES`;
  let number = 0;
  for await (const frames of framing.frames) {
    for (const frame of frames) {
      const { raw, flaw, oaiId } = frame;
      number += 1;
      const place = { number, ...frame.place };
      if (frame.isDeletion && oaiId) {
        yield { kind: 'deletion', oaiId, place };
        continue;
      }
      if (raw === undefined) {
        yield { kind: 'unreadable', reason: flaw ?? tooLarge, place };
        continue;
      }
      const builder = new RecordBuilder();
      let parsed: Parsed;
      try {
        if (flaw !== undefined) throw new BadRecord(flaw);
        checkParts(raw, framing.syntax, options.maxRecordBytes);
        const record = await framing.parse(raw, builder, frame);
        parsed = {
          kind: 'marc',
          record,
          syntax: framing.syntax,
          place,
          notes: builder.notes,
          oaiId,
          encoding: builder.encoding,
        };
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error;
        const bytes = Buffer.from(framing.standalone?.(raw, frame) ?? raw, 'latin1');
        const original = inOaiRecord({ syntax: framing.syntax, bytes }, oaiId);
        parsed = { kind: 'unreadable', reason: error.message, place, id: error.id ?? builder.id, original };
      }
      yield parsed;
    }
  }
}

/** What a field or subfield begins with. */
const PART_STARTS: Readonly<Record<MarcSyntax, RegExp>> = {
  iso2709: /[\x1e\x1f]/g,
  marcxml: /(?:<|&lt;)[^/]/g,
  'marc-json': /[[{]/g,
  'aleph-sequential': /\$\$|\n/g,
  mrk: /[$\n]/g,
  kbart: /\t/g,
};

function checkParts(raw: Raw, syntax: MarcSyntax, maxRecordBytes: number): void {
  let room = mostParts(maxRecordBytes);
  if (raw.length <= room) return;
  for (const _ of raw.matchAll(PART_STARTS[syntax])) {
    if (--room < 0) throw new BadRecord(`the record has ${tooMany('fields and subfields', maxRecordBytes)}`);
  }
}

export function rawOf(bytes: Uint8Array): Raw {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
}
