import type { Reader } from '../reading/reader.ts';
import { iso2709Reader } from './iso2709/reader.ts';

export const marcReaders: readonly Reader[] = [iso2709Reader];
