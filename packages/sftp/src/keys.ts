/* What a configuration file says of a server: its URL and its login. This file does not load the SSH client. */
import { unescape as decodeLeniently } from 'node:querystring';
import { about, oneOrMore, secretKeys, someText } from '@accession/config/yaml';
import { z } from 'zod';

const EXPECTED_HOST_KEY = 'expected SHA256: and 43 characters, as ssh-keygen -l prints them';

const fingerprint = z
  .string(EXPECTED_HOST_KEY)
  .trim()
  .regex(/^SHA256:[A-Za-z\d+/]{43}=?$/, EXPECTED_HOST_KEY)
  .transform((text) => text.replace(/=$/, ''));

/** To be spread into the object that has the `url`. */
export const sftpKeys = {
  ...secretKeys,
  keyFile: about(
    someText.optional(),
    'A file that holds the private SSH key, below config/. A password is then its passphrase.',
    'secrets/vendor-key',
  ),
  hostKey: about(
    oneOrMore(fingerprint).optional(),
    "The fingerprint of the SFTP server's key, or a list of them.",
    'SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s',
  ),
};

/** The text of a URL with one of these schemes. One that holds a password is refused, and is not repeated. */
export function serverUrl(schemes: readonly string[]): z.ZodType<string, string> {
  const expected = `expected a URL that begins with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`;
  const isServer = (url: URL | null): boolean => !!url?.hostname && schemes.includes(url.protocol.slice(0, -1));
  return z
    .string(expected)
    .trim()
    .refine((text) => !holdsPassword(text), {
      error: 'it holds a password, which belongs in a file that passwordFile names; expected a URL without it',
      abort: true,
    })
    .refine((text) => isServer(URL.parse(text)), expected);
}

function holdsPassword(text: string): boolean {
  const url = URL.parse(text);
  if (url?.password || /[?&](password|passwd|pwd|pass)=/i.test(text)) return true;
  // A password with / or # in it makes the text no URL, or one whose host is the user's name.
  return url ? /^[^/]*\/\/[^/@]*:\d*(#|[/?][^/]*)[^@]*@[\w.-]+(:\d+)?\//.test(text) : /\/\/[^/]*:.*@/.test(text);
}

/** The path that a URL names on its server. As in curl, `/~/` stands for the folder in which the user starts. */
export function pathOf(url: string): string {
  const path = decodeLeniently(new URL(url).pathname);
  return path === '' ? './' : path.replace(/^\/~(\/|$)/, './');
}
