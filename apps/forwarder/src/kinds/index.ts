import type { DestinationKind } from '../kind.ts';
import { koha } from './koha/index.ts';

export const KINDS: readonly DestinationKind[] = [koha];
