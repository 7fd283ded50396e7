import { type DataField, type MarcRecord, phrase, subfieldValues } from '@accession/records';

/** Finds what one Solr field gets from a record. */
export type Extract<Found = string[]> = (record: RecordView) => Found;

/** A Solr field that takes only one value has a text, and any other a list. */
export type Mapping = Readonly<Record<string, Extract<string[] | string | undefined>>>;

export const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/** A record's fields by tag, since a mapping asks for a hundred tags. */
export class RecordView {
  readonly marc: MarcRecord;
  readonly #byTag = new Map<string, DataField[]>();

  constructor(marc: MarcRecord) {
    this.marc = marc;
    for (const field of marc.fields) {
      if (!('subfields' in field)) continue;
      const known = this.#byTag.get(field.tag);
      if (known) known.push(field);
      else this.#byTag.set(field.tag, [field]);
    }
  }

  fields(tag: string): readonly DataField[] {
    return this.#byTag.get(tag) ?? [];
  }
}

/** One value for each field, without its closing punctuation. `places` is like `100abcd 110ab`; a bare tag means all letters. */
export function phrases(places: string): Extract {
  return collect(places, (field, codes) => [phrase(field, codes)]);
}

/** One value for each subfield, without its closing punctuation. */
export function terms(places: string): Extract {
  return collect(places, termsIn);
}

/** One value for each subfield, as it stands. */
export function verbatim(places: string): Extract {
  return collect(places, subfieldValues);
}

export function first(extract: Extract): Extract<string | undefined> {
  return (record) => extract(record)[0];
}

export function termsIn(field: DataField, codes: string): string[] {
  return field.subfields
    .filter(({ code }) => codes.includes(code))
    .map((subfield) => phrase({ ...field, subfields: [subfield] }, codes));
}

export function distinct(values: readonly (string | undefined)[]): string[] {
  return [...new Set(values)].filter((value): value is string => Boolean(value));
}

function collect(places: string, valuesOf: (field: DataField, codes: string) => string[]): Extract {
  const parsed = places.split(' ').map((place) => ({ tag: place.slice(0, 3), codes: place.slice(3) || LETTERS }));
  return (record) => {
    const values = new Set<string>();
    for (const { tag, codes } of parsed) {
      for (const field of record.fields(tag)) for (const value of valuesOf(field, codes)) if (value) values.add(value);
    }
    return [...values];
  };
}
