import { catalogueSettings } from '@accession/catalogue';
import { byteSize, integer, list, parsed, type Settings, setting, text } from '@accession/config';
import { logSettings } from '@accession/logger';
import { oaiSettings } from '@accession/oai';
import { publishingSettings } from '@accession/publishing';
import { bucketName, s3Settings } from '@accession/storage';
import { jobStoreSettings } from '@accession/stores';

export const token = parsed('16 or more letters, digits or signs of ASCII, with no space', (value) =>
  /^[!-~]{16,}$/.test(value.trim()) ? value.trim() : undefined,
);

const hostNames = parsed('host names with commas between, without http:// or a port', (value) => {
  const names = list.parse(value) ?? [];
  return names.some((name) => /[\s/:@*]/.test(name)) ? undefined : names.map((name) => new URL(`http://${name}`).host);
});

/** What the dashboard needs, whatever the stores. */
export const dashboardSettings = {
  ...publishingSettings,
  ...oaiSettings,
  HOST: setting(text, { about: 'The address that the dashboard listens on; also `--host`.', default: '127.0.0.1' }),
  PORT: setting(integer(0, 65_535), {
    about: 'The port that the dashboard listens on; also `--port`.',
    default: '8080',
  }),
  ACCESSION_TOKEN: setting(token, {
    about:
      'The password that staff sign in with. It is needed if other machines can reach the dashboard, and behind a proxy.',
    example: '$(openssl rand -hex 24)',
    secret: true,
  }),
  ACCESSION_TOKEN_FILE: setting(text, {
    about: 'A file that holds the token, in place of `ACCESSION_TOKEN`. A change to the file takes effect at once.',
    example: '/run/secrets/accession-token',
  }),
  ACCESSION_HOSTS: setting(hostNames, {
    about:
      'The host names that the dashboard answers to, beside `localhost`, IP addresses and the name in `base`. If this is set, a token is required.',
    example: 'accession.example.org',
  }),
  MAX_UPLOAD_BYTES: setting(byteSize, { about: 'The largest delivery that the dashboard takes.', default: '4 GiB' }),
  FILE_OUTPUT_DIR: setting(text, {
    about: "The folder for the dumps; by default the data folder's `exports/`.",
    example: '/share/exports',
  }),
};

export type DashboardSettings = Settings<typeof dashboardSettings>;

/** The dashboard on its own. */
export const serviceSettings = {
  ...logSettings,
  ...dashboardSettings,
  ...jobStoreSettings,
  ...catalogueSettings,
  ...s3Settings,
  QUERY_S3_BUCKET: setting(bucketName, {
    about: "The bucket for the query API, in place of the data folder's `query/`.",
    example: 'query-api',
  }),
};

export type ServiceSettings = Settings<typeof serviceSettings>;
