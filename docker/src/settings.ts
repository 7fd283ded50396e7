import { parsed, type Settings, setting, text, url } from '@accession/config';

export const setupSettings = {
  ACCESSION_TOKEN_FILE: setting(text, { about: 'Where the token goes.', required: true, example: '/token/token' }),
  MONGO_URI: setting(url('mongodb'), {
    about: 'With the user to make.',
    example: 'mongodb://user:password@mongodb:27017',
  }),
  S3_ENDPOINT: setting(url('http', 'https'), { about: 'The S3 store.', required: true, example: 'http://s3:9000' }),
  S3_ACCESS_KEY_ID: setting(text, { about: 'Its access key.', required: true, example: 'key', secret: true }),
  S3_SECRET_ACCESS_KEY: setting(text, { about: 'Its secret.', required: true, example: 'secret', secret: true }),
  ARCHIVE_S3_BUCKET: setting(text, { about: 'The bucket for the archive.', required: true, example: 'archive' }),
  QUERY_S3_BUCKET: setting(text, { about: 'The bucket for the query API.', required: true, example: 'query' }),
};
export type SetupSettings = Settings<typeof setupSettings>;

const password = parsed('eight or more letters and digits', (value) => (/^[\w-]{8,}$/.test(value) ? value : undefined));
const chosen = setting(password, { about: 'A password in place of a random one.', example: 'x7Qm2rTe', secret: true });

export const passwordSettings = {
  PASSWORDS_DIR: setting(text, { about: 'Where the passwords go.', required: true, example: '/passwords' }),
  RABBITMQ_PASSWORD: chosen,
  S3_PASSWORD: chosen,
  VIRTUOSO_PASSWORD: chosen,
};
export type PasswordSettings = Settings<typeof passwordSettings>;
