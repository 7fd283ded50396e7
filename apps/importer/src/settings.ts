import { catalogueSettings } from '@accession/catalogue';
import { integer, oneOf, type Settings, setting } from '@accession/config';
import { dataSettings } from '@accession/disk';
import { leaseSettings } from '@accession/jobs';
import { logSettings } from '@accession/logger';
import { recordLoadSettings } from '@accession/melinda';
import { noticeSettings } from '@accession/notices';
import { queueSettings } from '@accession/queue';
import { monitorSettings } from '@accession/service';
import { jobStoreSettings } from '@accession/stores';
import { offlinePeriod } from './offline-period.ts';

/** What importing needs, whatever the target and the stores. */
export const importSettings = {
  ...dataSettings,
  ...leaseSettings,
  OPERATION: setting(oneOf(['CREATE', 'UPDATE', 'FIX']), {
    about: 'Makes the importer load only the records with this operation. By default it loads all.',
    example: 'CREATE',
  }),
  CHUNK_SIZE: setting(integer(1, 10_000), {
    about: 'The most records that are loaded together. By default 1000 for the catalogue and 100 for record-load-api.',
    example: '100',
  }),
  POLL_WAIT_TIME: setting(integer(0), {
    about: 'Milliseconds between checks for new jobs. During a bulk job, the importer checks for prio jobs this often.',
    default: '100',
  }),
  MESSAGE_WAIT_TIME: setting(integer(0), {
    about: 'Milliseconds to wait for more records when the queue of a Melinda job is empty but records are missing.',
    default: '10000',
  }),
  OFFLINE_PERIOD: setting(offlinePeriod, {
    about: 'A daily pause in local time, during which the importer starts no chunk.',
    example: '11,1',
  }),
};

export type ImportSettings = Settings<typeof importSettings>;

export const targetSettings = {
  TARGET: setting(oneOf(['record-load-api', 'catalogue']), {
    about: 'Where records are loaded.',
    default: 'record-load-api',
  }),
};

const shared = {
  ...targetSettings,
  ...logSettings,
  ...importSettings,
  ...queueSettings,
  ...jobStoreSettings,
  ...monitorSettings,
  ...noticeSettings,
};

/** The service's settings, by its target. In Melinda's place it has that importer's servers by default. */
export const importerSettings = {
  catalogue: { ...shared, ...catalogueSettings },
  'record-load-api': {
    ...shared,
    ...recordLoadSettings,
    AMQP_URL: { ...shared.AMQP_URL, default: 'amqp://127.0.0.1:5672/' },
    MONGO_URI: { ...shared.MONGO_URI, default: 'mongodb://localhost:27017/db' },
  },
};
