import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, freePort, has, temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { MARCXML, marc } from '../../../fetcher/test/harvest/stand-in.ts';
import { installation } from '../accession.ts';
import { serving } from '../serving.ts';
import { harvester } from './harvester.ts';

const PERL = '/usr/bin/perl';
const hasCatmandu = has(
  "Catmandu's provider",
  spawnSync(PERL, ['-MDancer::Plugin::Catmandu::OAI', '-e1']).status === 0,
);

test.skipIf(!hasCatmandu)("Catmandu's provider gives its records, and later its changes and deletions", async () => {
  const [file, port] = [join(temporaryFolder(), 'records.json'), await freePort()];
  const titles = Array.from({ length: 25 }, (_, id) => (id % 5 === 0 ? undefined : `Böcker ${id}`));
  const changed = new Set();
  const publish = () => {
    const records = titles.map((title, id) => ({
      _id: `r${id}`,
      datestamp: changed.has(id) ? `${new Date().toISOString().slice(0, 19)}Z` : '2020-02-02T00:00:00Z',
      marcxml: title && marc(id, title),
    }));
    writeFileSync(file, JSON.stringify(records));
  };
  publish();
  const provider = spawn(PERL, [join(import.meta.dirname, 'provider.pl'), port, file], { stdio: 'ignore' });
  onTestFinished(() => void provider.kill());
  const url = `http://127.0.0.1:${port}/oai`;
  await eventually(() => fetch(`${url}?verb=Identify`));

  const accession = harvester(url);
  expect(await accession.fetch()).toMatchObject({ status: 0, read: 25, created: 20, skipped: 5 });
  for (let id = 0; id < 12; id++) {
    titles[id] = id < 3 ? undefined : `Böcker ${id}, revised`;
    changed.add(id);
  }
  publish();
  expect(await accession.fetch()).toMatchObject({ status: 0, read: 12, created: 2, updated: 7, deleted: 2 });
  expect(accession.held(/^245 .. \$a (.*)/gm).sort()).toEqual(titles.filter(Boolean).sort());
});

test('an Accession that harvests another stays equal to it through updates, deletions and an undo', async () => {
  const origin = installation({ OAI_PAGE_RECORDS: '2' });
  mkdirSync(join(origin.data, 'config'), { recursive: true });
  const publishing = 'sources: all\nbase: https://data.example.org/\ncontact: data@example.org\n';
  writeFileSync(join(origin.data, 'config', 'publish.yaml'), publishing);
  const load = async (day, titles) => {
    const records = Object.entries(titles).map(([id, title]) =>
      marc(id, title ?? `Book ${id}`)
        .replace('00000n', title ? '$&' : '00000d')
        .replace('</controlfield>', `$&<controlfield tag="005">${day}120000.0</controlfield>`),
    );
    const file = origin.write(`${day}.xml`, `<collection xmlns="${MARCXML}">${records.join('')}</collection>`);
    return (await origin.json('run', file, '--source', 'gpo')).jobs[0].id;
  };
  await load('20200101', { 1: 'Book 1', 2: 'Book 2', 3: 'Book 3' });
  const { url } = await serving({ accession: origin });
  const copy = harvester(`${url}/oai`);
  const expectCopy = async (...expected) => {
    expect(await copy.fetch()).toMatchObject({ status: 0, rejected: 0 });
    const held = copy.held(/^005 (\d{4}.*?\n245 .*?)$/gms);
    expect(held.map((fields) => fields.replace(/(?<=^\d{4}).*\$a/s, '')).sort()).toEqual(expected);
  };
  await expectCopy('2020 Book 1', '2020 Book 2', '2020 Book 3');

  const job = await load('20210101', { 1: 'Book 1, revised', 2: null, 4: 'Book 4' });
  await expectCopy('2020 Book 3', '2021 Book 1, revised', '2021 Book 4');
  await origin.json('undo', job);
  await expectCopy('2020 Book 1', '2020 Book 2', '2020 Book 3');
});
