import { integer, parsed, type Settings, setting, url, yesOrNo } from '@accession/config';
import { dataSettings } from '@accession/disk';
import { leaseSettings } from '@accession/jobs';
import { logSettings } from '@accession/logger';
import { publishingSettings } from '@accession/publishing';
import { cronPattern, monitorSettings } from '@accession/service';
import { bucketName, s3Settings } from '@accession/storage';
import { jobStoreSettings } from '@accession/stores';

const urlBase = parsed('a URL or a path that begins with a slash, without a user, query or fragment', (value) =>
  /^(https?:\/\/[^\s/?#@]+|\/)[^\s?#]*$/.test(value.trim()) ? value.trim().replace(/\/+$/, '') : undefined,
);

/** What `openBuckets` and `stashLedger` need. */
export const stashSettings = {
  ...dataSettings,
  ...leaseSettings,
  ...publishingSettings,
  URL_BASE: setting(urlBase, {
    about:
      'Where the query API is served, which goes before its links. With `/`, that is the path of `base` in publish.yaml.',
    default: '/',
  }),
  STASH_PLAIN_FILES: setting(yesOrNo, {
    about:
      'Whether `query/` gets a JSON file for every view, as another web server needs, and `archive/` is left uncompressed. A bucket always gets plain files.',
    default: 'false',
  }),
  ...s3Settings,
  ARCHIVE_S3_BUCKET: setting(bucketName, {
    about: "The bucket for the archive, in place of the data folder's `archive/`.",
    example: 'deposit-archive',
  }),
  QUERY_S3_BUCKET: setting(bucketName, {
    about: "The bucket for the query API, in place of the data folder's `query/`.",
    example: 'query-api',
  }),
};
export type StashSettings = Settings<typeof stashSettings>;

export const stasherSettings = {
  ...logSettings,
  ...monitorSettings,
  ...jobStoreSettings,
  ...stashSettings,
  LAGOTTO_INSTANCE_URL: setting(url('http', 'https'), {
    about: 'The Lagotto whose deposits are archived, in place of those from the ledger.',
    example: 'https://lagotto.example.org',
  }),
  LAGOTTO_RETRY_SECONDS: setting(integer(0, 86_400), {
    about: 'How long a page that Lagotto fails to give is asked for again.',
    default: '30',
  }),
  LAGOTTO_TIMEOUT_SECONDS: setting(integer(1, 300), {
    about: 'How long Lagotto may take over one page.',
    default: '120',
  }),
  STASH_AFTER_JOBS: setting(yesOrNo, {
    about:
      "Whether `stasher schedule` stashes all the ledger's days, with today as a partial one, also after each job.",
    default: 'false',
  }),
  STASH_CRON_PATTERN: setting(cronPattern, { about: 'When `stasher schedule` runs, in UTC.', default: '0 6 * * *' }),
};
export type StasherSettings = Settings<typeof stasherSettings>;
