import type { Catalogue } from '@accession/catalogue';
import type { Edition } from '../editions.ts';
import type { HeaderIndex } from '../headers/header-index.ts';

/** What Identify tells. */
export interface Identity {
  readonly name: string;
  readonly baseUrl: string;
  readonly contact: string;
  readonly domain: string;
  readonly earliest: number;
}

/** What one request is answered from. The index has at least this edition. */
export interface Repository extends Pick<Identity, 'domain'> {
  readonly edition: Edition;
  readonly index: HeaderIndex;
  readonly catalogue: Pick<Catalogue, 'get' | 'find'>;
  readonly pageRecords: number;
}
