import type { Reader } from '../reading/reader.ts';

export const marcReaders: readonly Reader[] = [];
