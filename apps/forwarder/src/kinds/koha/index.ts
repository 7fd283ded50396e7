import type { DestinationKind } from '../../kind.ts';
import { KohaApi } from './api.ts';
import { KohaConnection } from './connection.ts';
import { asSent } from './fields.ts';
import { KOHA_FILE, type KohaFile } from './koha-file.ts';
import { KohaIndex } from './koha-index.ts';
import { recordXml } from './xml.ts';

export const koha: DestinationKind<KohaFile> = {
  type: 'koha',
  schema: KOHA_FILE,
  configure: (file, { config }) => ({
    address: file.url,
    takes: (kind) => kind === 'bibliographic',
    deletes: file.deletes,
    restoresOnUndo: true,
    batch: { records: 1, characters: Number.POSITIVE_INFINITY },
    render: (outgoing) => ({ body: recordXml(asSent(outgoing)) }),
    async connect(context) {
      const api = await KohaApi.open(file, config, context.signal);
      return new KohaConnection(file, api, await KohaIndex.open(api, file.adopt, context), context);
    },
  }),
};
