import { about, oneOrMore, someText, type YamlFile } from '@accession/config/yaml';
import { cronPattern } from '@accession/service';
import { serverUrl, sftpKeys } from '@accession/sftp/keys';
import { z } from 'zod';

const EXPECTED_CRON = 'expected a cron pattern in quotes: minute, hour, day, month and weekday';
const QUERY_IN_COMMENT = /^([ \t]*#[ \t]*(?:url|oai):[^\n?]*)\?.*/gm;

const KEYS = z.strictObject(
  {
    url: about(
      serverUrl(['sftp', 'ftp', 'ftps', 'https', 'http']).optional(),
      'Where the files are. On SFTP and FTP servers, * in the last part stands for any characters.',
      'sftp://library@ftp.example.com/out/*.mrc',
    ),
    links: about(
      oneOrMore(someText).optional(),
      'If url is a web page: the names of the linked files to download.',
      '*.mrc',
    ),
    oai: about(
      serverUrl(['https', 'http']).optional(),
      'An OAI-PMH provider to harvest, in place of url.',
      'https://example.org/oai',
    ),
    set: about(someText.optional(), 'With oai: harvest only this set.', 'ebooks'),
    prefix: about(someText.optional(), 'With oai: the metadataPrefix to ask for.', 'marc21'),
    ...sftpKeys,
    caFile: about(
      someText.optional(),
      "A file of certificates, below config/, to trust in place of the system's.",
      'vendor-ca.pem',
    ),
    every: about(
      z.string(EXPECTED_CRON).refine(cronPattern.parse, EXPECTED_CRON).optional(),
      "When serve and the fetcher fetch the source: a cron pattern, in the machine's time zone.",
      '0 5 * * *',
    ),
  },
  'expected keys with values',
);

export type FetchKeys = z.output<typeof KEYS>;

export const FETCH = about(
  KEYS.superRefine((keys, context) => {
    const [key, message] = faultOf(keys) ?? [];
    if (key) context.addIssue({ code: 'custom', path: [key], message });
  }).optional(),
  'Where and when the deliveries are fetched.',
  { url: 'https://example.com/records.mrc' },
);

/** A profile's text without the query of its address, which can hold a token. An address that is commented out loses its own. */
export function withoutQuery(text: string, file: YamlFile<{ readonly fetch?: FetchKeys | undefined }>): string {
  const { url, oai } = file.value.fetch ?? {};
  const [bare = '', query] = (url ?? oai ?? '').split('?');
  const shown = query === undefined ? text : file.textWith(['fetch', url ? 'url' : 'oai'], bare);
  return shown.replace(QUERY_IN_COMMENT, '$1');
}

function faultOf(keys: FetchKeys): [keyof FetchKeys, string] | undefined {
  if (keys.url && keys.oai) return ['url', 'expected either url or oai'];
  if (!keys.url && !keys.oai) return ['url', 'expected url, or oai for a harvest'];
  const url = URL.parse(keys.url ?? keys.oai ?? '');
  if (!url) return undefined;
  const [isSftp, isWeb] = [url.protocol === 'sftp:', url.protocol.startsWith('http')];
  const hasPassword = keys.passwordFile !== undefined || keys.passwordEnv !== undefined;

  const misplaced: [keyof FetchKeys, boolean, string][] = [
    ['set', !keys.oai, 'oai'],
    ['prefix', !keys.oai, 'oai'],
    ['links', !keys.url || !isWeb, 'an https or http url'],
    ['keyFile', !isSftp, 'an sftp url'],
    ['hostKey', !isSftp, 'an sftp url'],
    ['caFile', isSftp, 'an https or ftps url'],
  ];
  for (const [key, isMisplaced, needed] of misplaced) {
    if (keys[key] !== undefined && isMisplaced) return [key, `expected only beside ${needed}`];
  }
  if (keys.passwordFile && keys.passwordEnv) return ['passwordEnv', 'expected either this or passwordFile'];
  if ((isSftp || hasPassword) && !url.username) {
    return [keys.oai ? 'oai' : 'url', "expected the user's name and @ before the host"];
  }
  if (isWeb)
    return keys.url && url.pathname.includes('*') ? ['url', 'expected no *, which belongs in links'] : undefined;
  if (/[?#]/.test(keys.url ?? '')) return ['url', 'expected * for any characters, and %3F or %23 for a real ? or #'];
  return /\*.*\//.test(url.pathname) ? ['url', 'expected * only after the last slash'] : undefined;
}
