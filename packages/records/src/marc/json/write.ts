import type { MarcRecord } from '../marc-record.ts';

/** One line of MARC-in-JSON. Tags and codes are its keys, so it cannot hold one that a reader takes for a word. */
export function toMarcInJson({ leader, fields }: MarcRecord): string | undefined {
  const hasWord = fields.some(
    (field) => field.tag === 'tag' || ('subfields' in field && field.subfields.some(({ code }) => code.length > 1)),
  );
  if (hasWord) return undefined;
  return JSON.stringify({
    leader,
    fields: fields.map((field) => ({
      [field.tag]:
        'value' in field
          ? field.value
          : {
              ind1: field.ind1,
              ind2: field.ind2,
              subfields: field.subfields.map(({ code, value }) => ({ [code]: value })),
            },
    })),
  });
}
