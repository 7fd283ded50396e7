import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { eventually, hasServer, sharedServer, solrDocuments } from '@accession/testing';
import { expect, test } from 'vitest';
import { installation } from './accession.ts';
import { mrk } from './deliveries.ts';
import { serving } from './serving.ts';

/** With these in Solr, one deletion is less than a fifth. */
const OTHERS = ['Reefs', 'Bays', 'Capes', 'Fjords'];
const FIRST = mrk(1, 'Tides') + mrk(2, 'Dunes') + mrk(3, 'Sample') + OTHERS.map((title) => mrk(title, title)).join('');

const MONTHS = [
  { files: { '01.mrk': FIRST }, titles: ['Tides', 'Dunes'] },
  { files: { '02.mrk': mrk(2, 'Dunes revisited') + mrk(4, 'Waves') }, titles: ['Tides', 'Dunes revisited', 'Waves'] },
  { files: { '03-deleted.csv': 'id\n1\n' }, titles: ['Dunes revisited', 'Waves'] },
];

test.skipIf(!['openssh', 'solr'].every(hasServer))(
  "serve alone takes a vendor's months through a profile into Solr",
  async () => {
    const [{ url, folder, keyFile, hostKey }, { coreUrl }] = await Promise.all(['openssh', 'solr'].map(sharedServer));
    const accession = installation({ FETCH_SETTLE_SECONDS: '1' });
    const save = (name, keys) => {
      const path = join(accession.data, 'config', name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, JSON.stringify(keys));
    };
    save('sources/vendor.yaml', {
      fetch: { url: `${url}${folder}/*`, keyFile, hostKey, every: '* * * * * *' },
      files: [{ name: '*deleted.csv', deletes: { column: 'id' } }],
      rules: [
        { skip: 'a sample', if: { '245$a': 'Sample' } },
        { prefix: '245$a', with: 'Online: ' },
      ],
    });
    save('destinations/vufind.yaml', { type: 'solr', url: coreUrl, sources: 'all', mapping: 'vufind' });
    expect((await accession.start('send', 'vufind')).status).toBe(0);

    await serving({ accession });
    for (const { files, titles } of MONTHS) {
      for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
      await eventually(async () => {
        const held = (await solrDocuments(coreUrl, '*:*', 'title')).map(({ title }) => title);
        expect(held.sort()).toEqual([...titles, ...OTHERS].map((title) => `Online: ${title}`).sort());
      });
    }
  },
);
