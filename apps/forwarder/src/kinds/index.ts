import type { DestinationKind } from '../kind.ts';
import { files } from './files/index.ts';
import { koha } from './koha/index.ts';
import { solr } from './solr/index.ts';

export const KINDS: readonly DestinationKind[] = [solr, koha, files];
