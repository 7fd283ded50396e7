import { integer, type Settings, setting } from '@accession/config';
import { leaseSettings } from '@accession/jobs';
import { publishingSettings } from '@accession/publishing';

export const oaiSettings = {
  ...publishingSettings,
  ...leaseSettings,
  OAI_PAGE_RECORDS: setting(integer(1, 10_000), { about: 'The most records on one page of OAI-PMH.', default: '500' }),
};

export type OaiSettings = Settings<typeof oaiSettings>;
