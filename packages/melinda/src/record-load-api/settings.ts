import { integer, oneOf, parsed, type Settings, setting, text, url } from '@accession/config';
import { SAFE_VALUE } from './calls.ts';

const word = parsed('letters, digits and _ - . / alone', (value) => (SAFE_VALUE.test(value) ? value : undefined));

export const recordLoadSettings = {
  RECORD_LOAD_URL: setting(url('http', 'https'), {
    about: 'Where record-load-api answers.',
    required: true,
    example: 'http://aleph.example.org:8080',
  }),
  RECORD_LOAD_API_KEY: setting(text, {
    about: 'The key for record-load-api.',
    required: true,
    secret: true,
    example: 'a-long-random-key',
  }),
  RECORD_LOAD_LIBRARY: setting(word, { about: 'The Aleph library to load into.', required: true, example: 'FIN01' }),
  RECORD_LOAD_LOAD_PATH: setting(text, { about: 'Added to `RECORD_LOAD_URL` for a load.', example: '/load' }),
  RECORD_LOAD_FIX_PATH: setting(text, { about: 'Added to `RECORD_LOAD_URL` for a fix.', default: '/fix' }),
  RECORD_LOAD_CATALOGER: setting(word, {
    about: 'The cataloger that Aleph notes for a delivery, and for a Melinda job that names none.',
    default: 'ACCESSION',
  }),
  FIX_PRIO: setting(word, { about: "Aleph's fix routine for a prio load.", default: 'API' }),
  FIX_BULK: setting(word, { about: "Aleph's fix routine for a bulk load.", default: 'INSB' }),
  ERROR_503_WAIT_TIME: setting(integer(0), {
    about: 'Milliseconds before a bulk job tries again after a 503 or a refused connection.',
    default: '10000',
  }),
  KEEP_LOAD_PROCESS_RESULTS: setting(oneOf(['ALL', 'NONE', 'NON_PROCESSED', 'NON_HANDLED']), {
    about: "Which of the loader's chunk reports a job keeps.",
    default: 'NON_HANDLED',
  }),
};

export type RecordLoadSettings = Settings<typeof recordLoadSettings>;
