import { about, oneOrMore, someText, trueOrFalse } from '@accession/config/yaml';
import type { MarcRecord } from '@accession/records';
import { SELECTOR, type Selector, valuesIn } from '@accession/sources/rules';
import { z } from 'zod';
import { SOURCE_FIELDS } from './document.ts';
import { distinct, type Mapping } from './mapping/record-view.ts';

const NAME = /^[A-Za-z][\w.-]*$/;

const KEYS = {
  from: z.preprocess(noneIfEmpty, oneOrMore(SELECTOR).optional()),
  first: trueOrFalse.optional(),
  value: oneOrMore(someText).optional(),
};

const LONG_FORM = z
  .looseObject(KEYS)
  .refine(
    (field) => ('from' in field || 'value' in field) && Object.keys(field).every((key) => Object.hasOwn(KEYS, key)),
    'expected from or value in the braces, and no other key than first',
  )
  .transform(({ from = [], first, value = [] }): Mapping[string] => {
    return ({ marc }) => {
      const values = distinct([...from.flatMap((selector) => valuesFor(marc, selector)), ...value]);
      return first || values.length === 1 ? values[0] : values;
    };
  });

/** `490$a` is short for `{ from: 490$a }`. The union is there so that the JSON Schema shows both forms. */
const FIELD = z
  .union([z.string(), z.array(z.string()), z.looseObject({})], 'expected a subfield, a list, or { value: TEXT }')
  .transform((field) => (typeof field === 'string' || Array.isArray(field) ? { from: field } : field))
  .pipe(LONG_FORM);

export const FIELDS = about(
  z
    .record(z.string(), FIELD, 'expected names of Solr fields, each with what it gets')
    .superRefine((fields, context) => {
      for (const name of Object.keys(fields)) {
        const message = faultIn(name);
        if (message) context.addIssue({ code: 'custom', path: [name], message });
      }
    })
    .optional(),
  "Solr fields that are added to the mapping, or replace the mapping's. An empty list leaves a field out.",
  { series: ['490$a', '830$a'], building: { value: 'Online' } },
);

function faultIn(name: string): string | undefined {
  if (name === 'id' || SOURCE_FIELDS.includes(name))
    return `Accession knows its documents by ${name}: expected other fields`;
  return NAME.test(name)
    ? undefined
    : 'expected names that begin with a letter, and hold only letters, digits and _ . -';
}

function noneIfEmpty(value: unknown): unknown {
  return Array.isArray(value) && value.length === 0 ? undefined : value;
}

/** Several subfields, as in `245$a$b`, make one value for each field. */
function valuesFor(record: MarcRecord, selector: Selector): string[] {
  const { part } = selector;
  if (part.kind !== 'subfields' || part.codes.length === 1) return valuesIn(record, selector);
  return record.fields.map((field) => valuesIn({ leader: record.leader, fields: [field] }, selector).join(' '));
}
