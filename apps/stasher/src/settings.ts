import { list, parsed, type Settings, setting } from '@accession/config';
import { dataSettings } from '@accession/disk';
import { leaseSettings } from '@accession/jobs';

const urlBase = parsed('a URL or a path that begins with a slash, without a user, query or fragment', (value) =>
  /^(https?:\/\/[^\s/?#@]+|\/)[^\s?#]*$/.test(value.trim()) ? value.trim().replace(/\/+$/, '') : undefined,
);

const querySettings = {
  EXCLUDE_SOURCES: setting(list, {
    about: 'Sources that are archived, but left out of the query API.',
    example: 'trial,newsfeed',
  }),
  URL_BASE: setting(urlBase, { about: 'Where the query API is served, which goes before its links.', default: '/' }),
};
export type QuerySettings = Settings<typeof querySettings>;

/** What `openBuckets` and `stashLedger` need. */
export const stashSettings = { ...dataSettings, ...leaseSettings, ...querySettings };
export type StashSettings = Settings<typeof stashSettings>;
