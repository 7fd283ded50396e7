import { catalogueSettings } from '@accession/catalogue';
import { type Settings, setting, text } from '@accession/config';
import { dataSettings } from '@accession/disk';
import { leaseSettings } from '@accession/jobs';
import { logSettings } from '@accession/logger';
import { noticeSettings } from '@accession/notices';
import { monitorSettings } from '@accession/service';
import { jobStoreSettings } from '@accession/stores';

export const sendSettings = {
  ...dataSettings,
  ...leaseSettings,
  OUTBOX_DIR: setting(text, {
    about: "Where a destination's `folder` starts, if that is a relative path. By default, the data folder.",
    example: '/outbox',
  }),
};

export type SendSettings = Settings<typeof sendSettings>;

export const forwarderSettings = {
  ...jobStoreSettings,
  ...catalogueSettings,
  ...sendSettings,
  ...logSettings,
  ...monitorSettings,
  ...noticeSettings,
};
