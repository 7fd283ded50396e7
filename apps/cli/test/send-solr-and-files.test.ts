import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasServer, hasTool, sharedServer, solrDocuments } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { applySets } from '../../forwarder/test/files/read-sets.ts';
import { installation } from './accession.ts';
import { mrk } from './deliveries.ts';

function saveDestination({ data }, name, yaml) {
  mkdirSync(join(data, 'config', 'destinations'), { recursive: true });
  writeFileSync(join(data, 'config', 'destinations', `${name}.yaml`), `sources: all\n${yaml}\n`);
}

describe.skipIf(!hasServer('solr') || !hasTool('yaz-marcdump'))('Solr and sets of files', () => {
  test('both hold the catalogue after three months, a deletion and an undo, with two sources of the same 001s', async () => {
    const accession = installation();
    const { json, write, data } = accession;
    const load = async (source, ...records) =>
      (await json('run', write('delivery.mrk', records.join('')), '--source', source)).jobs[0];
    const { coreUrl } = await sharedServer('solr');
    saveDestination(accession, 'vufind', `type: solr\nurl: ${coreUrl}\nmapping: vufind`);
    saveDestination(accession, 'alma', 'type: files\nfolder: to-alma\nsplit: 4');
    const numbers = [1, 2, 3, 4, 5, 6];

    await load('a', ...numbers.map((number) => mrk(number, `Tides ${number}`)));
    expect(await json('send', 'vufind', 'alma')).toMatchObject({ status: 0 });
    await load('b', mrk(1, 'Lighthouses of Åland'), mrk(2, 'Harbours'));
    await load('a', mrk(2, 'Tides 2 revised'), mrk(7, 'Currents'));
    await load('a', mrk(3, 'Tides 3', { type: 'dam' }));
    const mistake = await load('a', mrk(4, 'Tides 4', { type: 'dam' }), mrk(5, 'Tides 5 revised'), mrk(8, 'Waves'));
    expect(await solrDocuments(coreUrl, 'title:waves', 'id')).toEqual([{ id: 'a.8' }]);
    await json('undo', mistake.id);

    const catalogue = [
      { id: 'a.1', title: 'Tides 1' },
      { id: 'a.2', title: 'Tides 2 revised' },
      { id: 'a.4', title: 'Tides 4' },
      { id: 'a.5', title: 'Tides 5' },
      { id: 'a.6', title: 'Tides 6' },
      { id: 'a.7', title: 'Currents' },
      { id: 'b.1', title: 'Lighthouses of Åland' },
      { id: 'b.2', title: 'Harbours' },
    ];
    expect(await json('send')).toMatchObject({ status: 0 });
    expect(await solrDocuments(coreUrl, '*:*', 'id,title')).toEqual(catalogue);
    expect(await solrDocuments(coreUrl, 'title:åland', 'id')).toEqual([{ id: 'b.1' }]);
    expect(applySets(join(data, 'to-alma'))).toEqual(catalogue);
    expect(readdirSync(join(data, 'to-alma')).filter((name) => name.endsWith('.json'))).toHaveLength(6);
  });

  test('one record that Solr refuses costs one record, until the mapping is mended', async () => {
    const accession = installation();
    const { json, write } = accession;
    const { coreUrl } = await sharedServer('solr');
    const withField = (name) => `type: solr\nurl: ${coreUrl}\nmapping: vufind\nfields: { ${name}: 500$a }`;
    const twoNotes = `${mrk(2, 'Two').trim()}\n=500  \\\\$aOne note\n=500  \\\\$aAnother\n\n`;
    await json('run', write('a.mrk', mrk(1, 'One') + twoNotes + mrk(3, 'Three')), '--source', 'a');

    saveDestination(accession, 'vufind', withField('note_str'));
    expect(await json('send', 'vufind')).toMatchObject({ status: 3, destinations: [{ stored: 2, rejected: 1 }] });
    expect(await solrDocuments(coreUrl, '*:*', 'id')).toEqual([{ id: 'a.1' }, { id: 'a.3' }]);

    saveDestination(accession, 'vufind', withField('note_str_mv'));
    expect(await json('send', 'vufind')).toMatchObject({ status: 0, destinations: [{ rejected: 0 }] });
    expect(await solrDocuments(coreUrl, 'note_str_mv:Another', 'id')).toEqual([{ id: 'a.2' }]);
  });
});
