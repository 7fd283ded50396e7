import { type Koha, startKoha } from '@accession/testing/standalone';
import type { Site } from '../site.ts';

/** A suppressed record counts as gone. */
export async function kohaSite(lines = 'deletes: suppress', timeout = '5s'): Promise<Site & { readonly koha: Koha }> {
  const koha = await startKoha();
  const login = lines.includes('clientId') ? '' : `user: ${koha.user}\n`;
  const pace = lines.includes('perSecond') ? '' : 'perSecond: 10000\n';
  return {
    koha,
    yaml: `type: koha\nurl: ${koha.url}\n${login}passwordFile: secrets/koha\n${pace}timeout: ${timeout}\n${lines}\n`,
    secrets: { 'secrets/koha': `${koha.password}\n` },
    takesEveryKind: false,
    held: async () =>
      [...koha.biblios.records.values()].flatMap((record) => {
        const text = record.join('\n');
        const id = /^035 __\$a\(accession\)(.*)/m.exec(text)?.[1];
        const title = /^245 ..\$a(.*)/m.exec(text)?.[1] ?? '';
        return id === undefined || /^942 .*\$n1/m.test(text) ? [] : [{ id, title }];
      }),
    setDown: (isDown) => (isDown ? koha.stop() : koha.start()),
    close: () => koha.stop(),
  };
}
