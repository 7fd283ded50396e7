import { homedir } from 'node:os';
import { normalize, resolve } from 'node:path';
import { about, someText, wholeNumber } from '@accession/config/yaml';
import { serverUrl, sftpKeys } from '@accession/sftp/keys';
import { z } from 'zod';
import { COMMON_KEYS } from '../../common-keys.ts';
import type { DestinationKind } from '../../kind.ts';
import { FilesConnection } from './connection.ts';
import { FORMATS } from './formats.ts';
import { localFolder } from './local-folder.ts';
import { sftpFolder } from './sftp-folder.ts';

const schema = z
  .strictObject({
    type: about(z.literal('files'), 'The kind of destination.', 'files'),
    folder: about(
      someText.optional(),
      'Where the files go. A relative path starts at the data folder.',
      '/srv/to-alma',
    ),
    url: about(
      serverUrl(['sftp']).optional(),
      'A folder on an SFTP server, in place of folder.',
      'sftp://library@ftp.example.org/to-alma',
    ),
    ...COMMON_KEYS,
    format: about(
      z.enum(['iso2709', 'marcxml'], 'expected iso2709 or marcxml').default('iso2709'),
      'How the records are written.',
      'iso2709',
    ),
    split: about(wholeNumber(1, 100_000_000).optional(), 'The most records in one file.', '5000'),
    ...sftpKeys,
  })
  .superRefine(({ folder, url }, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', path: ['folder'], message });
    if ((folder === undefined) === (url === undefined)) refuse('expected either folder or url');
    else if (folder?.includes('://')) refuse('an address belongs after url; expected a path');
  });

export const files: DestinationKind<z.output<typeof schema>> = {
  type: 'files',
  schema,
  configure({ folder = '', url, format, split = Number.POSITIVE_INFINITY, ...login }, { data, config }) {
    // A relative path is not resolved here, or moving the data folder would make a new destination.
    const address = (url === undefined ? normalize(folder) : new URL(url).href).replace(/(?<=.)\/+$/, '');
    return {
      address,
      takes: () => true,
      batch: { records: 1000, characters: 8_000_000 },
      render: ({ record }) => FORMATS[format].render(record),
      async connect(context) {
        const path = resolve(context.outbox ?? data, folder.replace(/^~(?=\/|$)/, homedir));
        const place = await (url ? sftpFolder({ ...login, url }, config, context.signal) : localFolder(path));
        return new FilesConnection(place, { format, split }, context);
      },
    };
  },
};
