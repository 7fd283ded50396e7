import { integer, oneOf, type Settings, setting, text } from '@accession/config';
import { logSettings } from '@accession/logger';
import { noticeSettings } from '@accession/notices';
import { queueSettings } from '@accession/queue';
import { monitorSettings } from '@accession/service';
import { jobStoreSettings } from '@accession/stores';
import { queueingSettings } from './queueing/index.ts';
import { rawSettings } from './raw/settings.ts';

/** What watching the inbox needs, whatever the stores. */
export const inboxSettings = {
  ...queueingSettings,
  WATCH_SETTLE_SECONDS: setting(integer(1, 86_400), {
    about: 'How long a file in a watched folder must stay unchanged before it is taken.',
    default: '5',
  }),
};

export type InboxSettings = Settings<typeof inboxSettings>;

export const extractorSettings = {
  EXTRACTOR_MODE: setting(oneOf(['raw', 'records']), {
    about: 'Whether each entry becomes a message, or each delivery a job; also `--records`.',
    default: 'raw',
  }),
  DIR: setting(text, {
    about: "The folder of deliveries, if no paths are given. In records mode the default is the data folder's inbox.",
    example: '/srv/deliveries',
    aliases: ['dir'],
  }),
  FILTER: setting(text, {
    about: 'A glob that the path of a delivery below its folder must match.',
    example: '**/*.zip',
    aliases: ['filter'],
  }),
  TARGET: setting(oneOf(['catalogue', 'record-load-api']), {
    about: 'Where the jobs of records mode are to be loaded.',
    default: 'catalogue',
  }),
  ...inboxSettings,
  ...rawSettings,
  MAX_RECORD_BYTES: inboxSettings.MAX_RECORD_BYTES,
  ...queueSettings,
  ...jobStoreSettings,
  ...logSettings,
  ...monitorSettings,
  ...noticeSettings,
};

export type ExtractorSettings = Settings<typeof extractorSettings>;
