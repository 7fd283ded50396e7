import { type Settings, setting, text, url } from '@accession/config';

export const setupSettings = {
  ACCESSION_TOKEN_FILE: setting(text, { about: 'Where the token goes.', required: true, example: '/token/token' }),
  S3_ENDPOINT: setting(url('http', 'https'), { about: 'The S3 store.', required: true, example: 'http://s3:9000' }),
  S3_ACCESS_KEY_ID: setting(text, { about: 'Its access key.', required: true, example: 'key', secret: true }),
  S3_SECRET_ACCESS_KEY: setting(text, { about: 'Its secret.', required: true, example: 'secret', secret: true }),
  ARCHIVE_S3_BUCKET: setting(text, { about: 'The bucket for the archive.', required: true, example: 'archive' }),
  QUERY_S3_BUCKET: setting(text, { about: 'The bucket for the query API.', required: true, example: 'query' }),
};
export type SetupSettings = Settings<typeof setupSettings>;
