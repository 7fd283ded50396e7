import { accessSync, constants } from 'node:fs';
import { archiveSettings } from '@accession/archives';
import { byteSize, formatBytes, list, parsed, type Settings, setting } from '@accession/config';
import { dataSettings } from '@accession/disk';
import { leaseSettings } from '@accession/jobs';
import { DEFAULT_RECORD_BYTES } from '@accession/records';

const filesByUrl = parsed('pairs of a URL, "=" and a file that can be read, with commas between', (text) =>
  Object.fromEntries(
    (list.parse(text) ?? []).map((pair) => {
      const equals = pair.lastIndexOf('=');
      const file = pair.slice(equals + 1).trim();
      accessSync(file, constants.R_OK);
      return [new URL(pair.slice(0, equals)).href, file];
    }),
  ),
);

const hosts = parsed('host names with commas between, each with its port if that is not the usual one', (text) => {
  const names = list.parse(text.toLowerCase());
  return names?.every((name) => /^[^\s/@*]+$/.test(name)) ? names : undefined;
});

export const queueingSettings = {
  ...dataSettings,
  ...archiveSettings,
  ...leaseSettings,
  MAX_RECORD_BYTES: setting(byteSize, {
    about:
      'The size of the largest record; a larger one is rejected. In raw mode it limits each entry, and the default is 500 MiB.',
    default: formatBytes(DEFAULT_RECORD_BYTES),
  }),
  JSONLD_CONTEXT_FILES: setting(filesByUrl, {
    about: 'Local copies of the JSON-LD contexts that deliveries refer to.',
    example: 'https://example.org/context.jsonld=context.jsonld',
  }),
  JSONLD_CONTEXT_HOSTS: setting(hosts, {
    about: 'The only hosts that a JSON-LD context may be fetched from; by default nothing is fetched.',
    example: 'schema.org,lobid.org',
  }),
};

export type QueueingSettings = Settings<typeof queueingSettings>;
