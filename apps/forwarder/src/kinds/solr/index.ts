import { readSecret, UsageError } from '@accession/config';
import { about, secretKeys, someText } from '@accession/config/yaml';
import { z } from 'zod';
import { COMMON_KEYS, webAddress } from '../../common-keys.ts';
import type { DestinationKind } from '../../kind.ts';
import { SolrConnection } from './connection.ts';
import { type Login, SolrCore } from './core.ts';
import { documentMaker } from './document.ts';
import { FIELDS } from './fields.ts';

const schema = z.strictObject({
  type: about(z.literal('solr'), 'The kind of destination.', 'solr'),
  url: about(webAddress, 'The address of the Solr core or collection.', 'http://localhost:8983/solr/biblio'),
  ...COMMON_KEYS,
  mapping: about(
    z.enum(['vufind', 'blacklight'], 'expected vufind or blacklight'),
    'The program whose Solr fields are filled.',
    'vufind',
  ),
  fields: FIELDS,
  user: about(someText.optional(), 'The user, where Solr asks for a password.', 'accession'),
  ...secretKeys,
});

type SolrFile = z.output<typeof schema>;

export const solr: DestinationKind<SolrFile> = {
  type: 'solr',
  schema,
  configure(file, { config }) {
    const documentOf = documentMaker(file.mapping, file.fields);
    return {
      address: file.url,
      takes: (kind) => kind === 'bibliographic',
      // Each batch costs a commit, and two batches are in memory at once.
      batch: { records: 1000, characters: 6_000_000 },
      render: (record) => ({ body: JSON.stringify(documentOf(record)) }),
      async connect(context) {
        const core = new SolrCore(file.url, await loginOf(file, config), context.signal);
        await core.lookUp(['accession']);
        return new SolrConnection(core, context);
      },
    };
  },
};

async function loginOf(file: SolrFile, configFolder: string): Promise<Login | undefined> {
  const [user, password] = [file.user, await readSecret(file, configFolder)];
  if (user !== undefined && password !== undefined) return { user, password };
  if (user === undefined && password === undefined) return undefined;
  throw new UsageError('its login is incomplete: expected both user and passwordFile, or neither');
}
