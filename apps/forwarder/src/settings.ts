import { catalogueSettings } from '@accession/catalogue';
import type { Settings } from '@accession/config';
import { dataSettings } from '@accession/disk';
import { leaseSettings } from '@accession/jobs';
import { logSettings } from '@accession/logger';
import { monitorSettings } from '@accession/service';
import { jobStoreSettings } from '@accession/stores';

const sendSettings = { ...dataSettings, ...leaseSettings };
export type SendSettings = Settings<typeof sendSettings>;

export const forwarderSettings = {
  ...jobStoreSettings,
  ...catalogueSettings,
  ...sendSettings,
  ...logSettings,
  ...monitorSettings,
};
