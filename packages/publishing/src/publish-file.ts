import { about, someText } from '@accession/config/yaml';
import { z } from 'zod';

const webAddress = z.url({ protocol: /^https?$/, error: 'expected an address that begins with https://' });
const tag = z
  .string('expected a tag')
  .regex(/^[\dA-Za-z]{3}$/, 'expected tags of three characters, with X for any')
  .refine((text) => !/^(LDR|000)$/i.test(text), 'the leader cannot be hidden');

const base = webAddress
  .refine((url) => !/[?#@|^]/.test(url), 'expected an address with none of ? # @ | ^')
  .transform((url) => new URL(url.endsWith('/') ? url : `${url}/`).href);

export const PUBLISH_FILE = z.strictObject({
  sources: about(
    z.union(
      [
        z.literal('all'),
        someText.regex(/^[^,]*$/).transform((name) => [name]),
        z.array(someText.refine((name) => name !== 'all', 'write all without brackets')),
      ],
      'expected "all", or a list of sources in brackets',
    ),
    'The sources that anyone may read, or all.',
    ['gpo', 'local'],
  ),
  hide: about(
    z
      .union(
        [tag.transform((one) => [one]), z.array(tag)],
        'expected a list of tags in brackets, each of three characters',
      )
      .optional(),
    'The MARC fields to leave out. X stands for any character. A field takes its 880 with it.',
    ['9XX', 'CAT'],
  ),
  base: about(base.optional(), 'The address at which the public reaches Accession.', 'https://data.example.org/'),
  title: about(someText.optional(), 'The title of the published collection.', 'Federal publications'),
  description: about(
    someText.optional(),
    'A description of the collection.',
    'Records of the online publications that we hold.',
  ),
  publisher: about(someText.optional(), 'The name of the publisher.', 'Example Library'),
  license: about(
    webAddress.optional(),
    'The web address of the licence.',
    'https://creativecommons.org/publicdomain/zero/1.0/',
  ),
  contact: about(
    z.email('expected an e-mail address').optional(),
    'An e-mail address for questions. OAI-PMH needs this and base.',
    'data@example.org',
  ),
});

export type PublishFile = z.output<typeof PUBLISH_FILE>;
