import { about, duration, oneOrMore, secretKeys, someText, wholeNumber } from '@accession/config/yaml';
import { idFieldNamed } from '@accession/records';
import { z } from 'zod';
import { COMMON_KEYS, webAddress } from '../../common-keys.ts';

/** The tags that MARC 21 leaves to each library. */
const LOCAL_TAGS = ['09X', '59X', '69X', '9XX'];
const EXPECTED_TAG = 'expected tags, with X for any character';
const EXPECTED_FIELD = 'expected 001, doi, or a subfield such as 020$a or 035$a(OCoLC)';

const tag = z
  .string(EXPECTED_TAG)
  .regex(/^[\dA-Za-z]{3}$/, EXPECTED_TAG)
  .transform((text) => text.toUpperCase());

export const KOHA_FILE = z
  .strictObject({
    type: about(z.literal('koha'), 'The kind of destination.', 'koha'),
    url: about(
      webAddress.transform((url) => url.replace(/\/api\/v1$/, '')),
      "The address of Koha's staff interface.",
      'https://staff.example.org',
    ),
    ...COMMON_KEYS,
    user: about(someText.optional(), "The user name of Accession's account in Koha.", 'accession'),
    clientId: about(
      someText.optional(),
      'The OAuth2 client id, in place of user. The password is its secret.',
      '1f0c9a',
    ),
    ...secretKeys,
    deletes: about(
      z.enum(['suppress', 'delete', 'leave'], "expected suppress, leave, or delete, which cancels patrons' holds"),
      'What becomes of a deleted record in Koha.',
      'suppress',
    ),
    protect: about(
      z.union([z.tuple([]), oneOrMore(tag)], EXPECTED_TAG).optional(),
      `The fields in Koha that an update leaves as they are. By default ${LOCAL_TAGS.join(', ')}.`,
      ['590', '9XX'],
    ),
    adopt: about(
      z
        .string(EXPECTED_FIELD)
        .transform((name) => idFieldNamed(name) ?? '')
        .refine((name) => name !== '', EXPECTED_FIELD)
        .optional(),
      'The field by which records that Koha holds already are taken over.',
      '035$a',
    ),
    perSecond: about(wholeNumber(1, 10_000).optional(), 'The most requests in a second. By default 5.', '5'),
    timeout: about(
      duration.refine((ms) => ms <= 3_600_000, 'expected at most an hour').optional(),
      'How long Koha may take over one request. By default 30s.',
      '30s',
    ),
  })
  .superRefine(({ user, clientId, passwordFile, passwordEnv }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    if (!user === !clientId) refuse('user', 'expected either user or clientId');
    if (!passwordFile === !passwordEnv) refuse('passwordFile', 'expected either passwordFile or passwordEnv');
  })
  .transform(({ protect = LOCAL_TAGS, perSecond = 5, timeout = 30_000, ...file }) => ({
    ...file,
    protect,
    perSecond,
    timeout,
  }));

export type KohaFile = z.output<typeof KOHA_FILE>;
