import { about, listOf, oneOrMore, someText } from '@accession/config/yaml';
import { z } from 'zod';
import { appliesWhen, RECORD_CONDITIONS } from './conditions.ts';
import type { Fields } from './fields.ts';
import { SELECTOR, valuesAmong } from './selector.ts';

export interface Check {
  /** Like "require 245$a". */
  readonly name: string;
  /** A record that fails it is loaded with a note. Otherwise it is rejected. */
  readonly onlyWarns: boolean;
  /** What is wrong with the record, if anything is. */
  faultOf(fields: Fields): string | undefined;
}

const CHECK = z
  .strictObject(
    {
      require: about(oneOrMore(SELECTOR).optional(), 'Rejects a record that lacks any of these fields or subfields.', [
        '245$a',
        '856$u',
      ]),
      reject: about(someText.optional(), 'Rejects the record, for this reason.', 'a print record'),
      warn: about(someText.optional(), 'Loads the record with this note.', 'no subject'),
      ...RECORD_CONDITIONS,
    },
    'expected each check to be keys with values',
  )
  .transform((stated, context): Check => {
    const { require: required, reject, warn } = stated;
    const applies = appliesWhen(stated);
    if ([required, reject, warn].filter(Boolean).length !== 1) {
      context.addIssue('expected each check to have a hyphen before it, and one of require, reject, warn');
    } else if (!required && !stated.if && !stated.unless) {
      context.addIssue({ code: 'custom', path: ['if'], message: 'expected a condition, or it holds for every record' });
    }
    if (!required) {
      const name = warn ? `warn ${warn}` : `reject ${reject}`;
      return { name, onlyWarns: !reject, faultOf: (fields) => (applies(fields) ? (warn ?? reject) : undefined) };
    }
    return {
      name: `require ${required.map(({ text }) => text).join(', ')}`,
      onlyWarns: false,
      faultOf(fields) {
        const lacking = applies(fields) ? required.filter((one) => valuesAmong(fields, one).length === 0) : [];
        return lacking.length === 0 ? undefined : `it has no ${lacking.map(({ text }) => text).join(' and no ')}`;
      },
    };
  });

export const CHECKS = about(listOf(CHECK), 'What each MARC record must be like after the rules.', [
  { require: '245$a' },
]);
