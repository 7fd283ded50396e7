import { archiveSettings } from '@accession/archives';
import { integer, type Settings, setting } from '@accession/config';
import { dataSettings } from '@accession/disk';
import { leaseSettings } from '@accession/jobs';
import { logSettings } from '@accession/logger';
import { noticeSettings } from '@accession/notices';
import { monitorSettings } from '@accession/service';
import { jobStoreSettings } from '@accession/stores';

/** What a fetch needs, whatever the stores. */
export const fetchSettings = {
  ...dataSettings,
  ...leaseSettings,
  ...archiveSettings,
  FETCH_SETTLE_SECONDS: setting(integer(1, 3600), {
    about: "How long a file on a vendor's server must stay unchanged before it is downloaded.",
    default: '5',
  }),
  FETCH_TIMEOUT_SECONDS: setting(integer(1, 3600), {
    about: "How long a vendor's server may stay silent.",
    default: '60',
  }),
  FETCH_RETRY_SECONDS: setting(integer(0, 86_400), {
    about: 'How long one fetch tries again after a fault of the network, before it fails.',
    default: '15',
  }),
};

export type FetchSettings = Settings<typeof fetchSettings>;

export const fetcherSettings = {
  ...fetchSettings,
  ...jobStoreSettings,
  ...logSettings,
  ...monitorSettings,
  ...noticeSettings,
};
