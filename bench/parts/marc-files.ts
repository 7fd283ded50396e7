import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { type DataField, type MarcRecord, readEntry, toIso2709 } from '@accession/records';

const WORDS = 'report survey measurement standard northern coastal annual review of the in and Ålesund méthode'.split(
  ' ',
);

/** The records of these files or, with none, 1,000 made-up ones of about 2 KB and 36 fields, half of them with a DOI. */
export async function sampleRecords(paths: readonly string[]): Promise<MarcRecord[]> {
  if (paths.length === 0) return Array.from({ length: 1000 }, (_, number) => madeUp(number));
  const records: MarcRecord[] = [];
  const options = { maxRecordBytes: 99_999, baseIri: 'urn:bench:', contexts: { files: {}, hosts: [] } };
  for (const path of paths) {
    for await (const parsed of readEntry(createReadStream(path), options))
      if (parsed.kind === 'marc') records.push(parsed.record);
  }
  return records;
}

/** Writes the samples again and again, each time with a new 001, as ISO 2709. */
export function writeMarcFile(
  path: string,
  samples: readonly MarcRecord[] | ((number: number) => MarcRecord),
  count: number,
  first = 1,
): Promise<void> {
  function* records(): Iterable<Uint8Array> {
    for (let number = first; number < first + count; number++) {
      const { leader, fields } =
        typeof samples === 'function' ? samples(number) : (samples[number % samples.length] as MarcRecord);
      const id = { tag: '001', value: String(number).padStart(9, '0') };
      const written = toIso2709({ leader, fields: [id, ...fields.filter(({ tag }) => tag !== '001')] });
      if (written.kind !== 'written') throw new Error(written.reason);
      yield written.bytes;
    }
  }
  return writeFile(path, records());
}

function madeUp(number: number): MarcRecord {
  const text = (seed: number, words: number): string =>
    Array.from({ length: words }, (_, word) => WORDS[(number * 7 + seed * 13 + word * word) % WORDS.length]).join(' ');
  const field = (tag: string, ind1: string, values: Record<string, string>): DataField => ({
    tag,
    ind1,
    ind2: ' ',
    subfields: Object.entries(values).map(([code, value]) => ({ code, value })),
  });
  const several = (count: number, make: (seed: number) => DataField): DataField[] =>
    Array.from({ length: count }, (_, seed) => make(seed));
  return {
    leader: '00000nam a2200000 i 4500',
    fields: [
      { tag: '008', value: '260105s2020    fi            000 0 eng d' },
      ...(number % 2 ? [field('024', '7', { a: `10.5555/sample.${number}`, 2: 'doi' })] : []),
      field('110', '2', { a: text(1, 4) }),
      field('245', '0', { a: text(2, 8), b: text(3, 6) }),
      field('260', ' ', { a: 'Turku', b: text(4, 4), c: '2020' }),
      ...several(20, (seed) => field('500', ' ', { a: text(seed, 4), 5: 'EXAMPLE' })),
      ...several(8, (seed) => field('650', ' ', { a: text(seed, 2), x: text(seed + 1, 1) })),
      ...several(2, (seed) =>
        field('856', '4', { u: `https://example.org/reports/${number}/${seed}`, z: 'Full text' }),
      ),
    ],
  };
}
