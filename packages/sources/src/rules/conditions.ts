import { counted } from '@accession/config';
import { about, trueOrFalse } from '@accession/config/yaml';
import type { Field } from '@accession/records';
import { z } from 'zod';
import { PATTERN } from './pattern.ts';
import { lengthOf, type Part, partIn, selectorIn, valuesAmong, valuesOf, withBlanks } from './selector.ts';

/** Whether it holds for the values that were found. One value that fits is enough. */
type Condition = (values: readonly string[], part: Part) => boolean;

export type RecordTest = (fields: readonly Field[]) => boolean;
export type FieldTest = (field: Field) => boolean;

const EXPECTED = 'expected a value, a list of values, { matches: PATTERN } or { missing: true }';

const STATED = z.union(
  [
    z.string(),
    z.array(z.string()).min(1),
    z.strictObject(
      {
        matches: about(z.string().optional(), 'A regular expression that must be found in a value.', '^97[89]'),
        missing: about(
          z.string().optional(),
          'With true, there must be no value. With false, there must be one.',
          'true',
        ),
      },
      EXPECTED,
    ),
  ],
  EXPECTED,
);

type Stated = z.output<typeof STATED>;

/** The keys `if` and `unless`, which every rule and check may have. */
export const RECORD_CONDITIONS = {
  if: about(
    conditions(recordTest, 'expected conditions on a tag, a subfield or positions').optional(),
    'Limits the rule or check to the records that meet all these conditions.',
    { 'LDR/07': 'm' },
  ),
  unless: about(
    conditions(recordTest, 'expected conditions on a tag, a subfield or positions').optional(),
    'Exempts the records that meet all these conditions.',
    { '008/35-37': 'eng' },
  ),
};

export const WHERE = about(
  conditions(fieldTest, 'expected conditions on a subfield ($2), on ind1 or ind2, or on the whole value').optional(),
  'Limits the rule to the fields that meet all these conditions.',
  { $2: 'bisacsh' },
);

export function appliesWhen(stated: { if?: RecordTest | undefined; unless?: RecordTest | undefined }): RecordTest {
  return (fields) => (stated.if?.(fields) ?? true) && !stated.unless?.(fields);
}

function recordTest(key: string, holds: Condition): RecordTest | undefined {
  const selector = selectorIn(key);
  return selector && ((fields) => holds(valuesAmong(fields, selector), selector.part));
}

function fieldTest(key: string, holds: Condition): FieldTest | undefined {
  const part = partIn(key === 'value' ? '' : key);
  return part && ((field) => holds(valuesOf(field, part), part));
}

/** A map of conditions, which must all hold. */
function conditions<Subject>(
  testOf: (key: string, holds: Condition) => ((subject: Subject) => boolean) | undefined,
  expected: string,
): z.ZodType<(subject: Subject) => boolean> {
  return z.record(z.string(), STATED, expected).transform((stated, context) => {
    if (Object.keys(stated).length === 0) context.addIssue(expected);
    const tests = Object.entries(stated).flatMap(([key, value]) => {
      const condition = conditionOf(value, lengthOf(selectorIn(key)?.part ?? partIn(key)));
      const test = typeof condition === 'string' ? undefined : testOf(key, condition);
      const message = typeof condition === 'string' ? condition : `${expected}, but found "${key}"`;
      if (!test) context.addIssue({ code: 'custom', path: [key], message });
      return test ?? [];
    });
    return (subject: Subject) => tests.every((test) => test(subject));
  });
}

/**
 * Gives the condition, or what is wrong with it. `length` is that of the positions or the indicator that it looks at.
 */
function conditionOf(stated: Stated, length: number | undefined): Condition | string {
  if (typeof stated === 'string' || Array.isArray(stated)) return isAnyOf([stated].flat(), length);
  if ((stated.matches === undefined) === (stated.missing === undefined)) return EXPECTED;
  if (stated.matches !== undefined) {
    const { data: pattern, error } = PATTERN.safeParse(stated.matches);
    return pattern ? (values) => values.some((value) => pattern.isIn(value)) : (error.issues[0]?.message ?? EXPECTED);
  }
  const { data: missing } = trueOrFalse.safeParse(stated.missing);
  return missing === undefined ? EXPECTED : (values) => (values.length === 0) === missing;
}

function isAnyOf(wanted: readonly string[], length: number | undefined): Condition | string {
  if (wanted.includes('')) return `${EXPECTED}, and a blank as _`;
  const misfit = length && wanted.find((text) => text.length !== length);
  if (misfit)
    return `expected ${counted(length, 'character')} in place of "${misfit}", with _ for a blank and several values as [a, b]`;
  const texts = new Set(wanted.map((text) => text.trim().normalize('NFC')));
  const codes = new Set(wanted.map(withBlanks));
  return (values, { kind }) =>
    kind === 'field' || kind === 'subfields'
      ? values.some((value) => texts.has(value.normalize('NFC')))
      : values.some((value) => codes.has(withBlanks(value)));
}
