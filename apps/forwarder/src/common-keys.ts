import { about, oneOrMore, someText, trueOrFalse } from '@accession/config/yaml';
import { RULES } from '@accession/sources/rules';
import { z } from 'zod';

/** The keys that every destination's file has, beside `type`. */
export const COMMON_KEYS = {
  sources: about(oneOrMore(someText), 'The sources whose records are sent, or all.', ['gpo', 'springer']),
  prefer: about(
    oneOrMore(someText).optional(),
    'If several sources supply a title, only the record of the source listed first here is sent.',
    ['springer', 'gpo'],
  ),
  rules: RULES,
  paused: about(trueOrFalse.optional(), 'With true, nothing is sent unless you run `accession send NAME`.', 'true'),
};

export type CommonKeys = z.output<z.ZodObject<typeof COMMON_KEYS>>;

const EXPECTED_URL = 'expected an address that begins with http:// or https://, with no user, password, ? or # in it';

/** A URL, brought into one spelling with no slash at its end, since another address makes a new destination. */
export const webAddress = z
  .string(EXPECTED_URL)
  .trim()
  .refine((text) => /^https?:\/\/[^/@?#]+(\/[^?#]*)?$/i.test(text) && URL.canParse(text), EXPECTED_URL)
  .transform((text) => new URL(text).href.replace(/\/+$/, ''));
