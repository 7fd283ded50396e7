import { join, resolve } from 'node:path';
import { setting, text } from '@accession/config';

export const dataSettings = {
  ACCESSION_DATA: setting(text, { about: 'The data folder; also `--data`.', default: './accession-data' }),
};

/** Absolute paths. Whoever writes to one of these folders makes it. */
export interface DataFolder {
  readonly root: string;
  readonly state: string;
  /** For what is too large for memory. It is not the system's temporary folder, which often is memory. */
  readonly scratch: string;
  readonly config: string;
  readonly inbox: string;
  readonly exports: string;
  readonly rejects: string;
  readonly archive: string;
  readonly query: string;
}

export function dataFolder(path: string): DataFolder {
  const root = resolve(path);
  return {
    root,
    state: join(root, 'state'),
    scratch: join(root, 'state', 'scratch'),
    config: join(root, 'config'),
    inbox: join(root, 'inbox'),
    exports: join(root, 'exports'),
    rejects: join(root, 'rejects'),
    archive: join(root, 'archive'),
    query: join(root, 'query'),
  };
}
