import { oneOf, type Settings, setting } from '@accession/config';
import { serviceSettings as exportServiceSettings } from '@accession/export-generator';
import { inboxSettings } from '@accession/extractor';
import { fetchSettings } from '@accession/fetcher';
import { logSettings } from '@accession/logger';
import { stasherSettings } from '@accession/stasher';
import type { PipelineSettings } from '../pipeline.ts';

/** What `serve` has on top of the settings of `run` and of the dashboard. */
export const serveSettings = {
  ...logSettings,
  ...fetchSettings,
  WATCH_SETTLE_SECONDS: inboxSettings.WATCH_SETTLE_SECONDS,
  PUBLISH_WHEN: setting(oneOf(['after-jobs', 'on-schedule', 'never']), {
    about: 'When `serve` writes the dumps and the query API.',
    default: 'after-jobs',
  }),
  EXPORT_CRON_PATTERN: exportServiceSettings.EXPORT_CRON_PATTERN,
  STASH_CRON_PATTERN: stasherSettings.STASH_CRON_PATTERN,
};

export type ServeSettings = PipelineSettings & Settings<typeof serveSettings>;
