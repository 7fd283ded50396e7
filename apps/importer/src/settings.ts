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
    about: 'Take only this part of each job. Unset, an importer takes all.',
    example: 'CREATE',
  }),
  CHUNK_SIZE: setting(integer(1, 10_000), {
    about: 'The most records that are loaded together. Unset, 1000 for the catalogue and 100 for record-load-api.',
    example: '100',
  }),
  POLL_WAIT_TIME: setting(integer(0), {
    about: 'Milliseconds between looks for work when idle, and for prio jobs during a bulk job.',
    default: '100',
  }),
  MESSAGE_WAIT_TIME: setting(integer(0), {
    about: 'Milliseconds for which the queue of a job that still lacks records may be empty before its part ends.',
    default: '10000',
  }),
  OFFLINE_PERIOD: setting(offlinePeriod, {
    about: 'From which hour of local time, and for how many hours, no chunk is started.',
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
