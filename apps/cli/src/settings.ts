import { catalogueSettings } from '@accession/catalogue';
import { exportSettings } from '@accession/export-generator';
import { queueingSettings } from '@accession/extractor';
import { sendSettings } from '@accession/forwarder';
import { importSettings } from '@accession/importer';
import { noticeSettings } from '@accession/notices';
import { queueSettings } from '@accession/queue';
import { stashSettings } from '@accession/stasher';
import { jobCommandSettings } from './open-job-store.ts';

/** The services' settings, as `run` has them. With `RECORD_LOAD_URL`, those of that target come on top. */
export const pipelineSettings = {
  ...queueSettings,
  ...catalogueSettings,
  ...queueingSettings,
  ...importSettings,
  ...exportSettings,
  ...stashSettings,
  ...sendSettings,
  ...noticeSettings,
  ...jobCommandSettings,
};
